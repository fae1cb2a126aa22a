/*
 * Certificates and keys as text. In a kubeconfig each is a file named by a field such as
 * "client-key", or base64 in its twin "client-key-data". They are checked before use, because a
 * handshake that fails later cannot say which one was wrong.
 */
#ifndef COR_CLIENT_PEM_H
#define COR_CLIENT_PEM_H

#include "client/kubeconfig.h"

bool cor_pem_is_set(const struct cor_stanza *stanza, const char *field);

/* Fills an empty `pem` from a field that is set. */
bool cor_pem_read(struct cor_buf *pem, const struct cor_stanza *stanza, const char *field,
                  struct cor_error *err);

/* These return NULL, or what is wrong as the rest of a sentence: "holds no PEM certificate". */
const char *cor_pem_certificates_fault(const struct cor_buf *pem);
const char *cor_pem_key_fault(const struct cor_buf *pem, const struct cor_buf *certificates);

/* Whether `fault` is NULL. Otherwise fills `err` with it, naming the field and its file. */
bool cor_pem_accept(const struct cor_stanza *stanza, const char *field, const char *fault,
                    struct cor_error *err);

#endif
