/*
 * The certificates and keys of a kubeconfig. Each is a file named by a field such as "client-key",
 * or base64 in its twin "client-key-data". They are checked on loading, because a handshake that
 * fails later cannot say which field was wrong.
 */
#ifndef COR_CLIENT_PEM_H
#define COR_CLIENT_PEM_H

#include "client/kubeconfig.h"

bool cor_pem_is_set(const struct cor_stanza *stanza, const char *field);

/* These fill an empty `pem` from a field that is set. */
bool cor_pem_load_certificates(struct cor_buf *pem, const struct cor_stanza *stanza,
                               const char *field, struct cor_error *err);

/* The key must belong to the first of `certificates`. */
bool cor_pem_load_key(struct cor_buf *pem, const struct cor_stanza *stanza, const char *field,
                      const struct cor_buf *certificates, struct cor_error *err);

#endif
