/* The TLS certificates that we and the server know each other by. */
#ifndef COR_CLIENT_CERTIFICATES_H
#define COR_CLIENT_CERTIFICATES_H

#include "client/kubeconfig.h"

/*
 * Certificates and keys as PEM text. A kubeconfig gives each either as a file, in a field such as
 * "client-key", or as base64 in "client-key-data". They are checked before use, because a handshake
 * that fails later cannot say which one was wrong.
 */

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

/* Each is PEM that has been checked to be usable, or empty. Zeroed has none. */
struct cor_certificates {
    struct cor_buf authority;
    struct cor_buf certificate;
    struct cor_buf key;
    uint64_t version; /* rises with every change */
};

/*
 * Reads those that `config` names, for the first time or again. An authority or a pair that is
 * unusable, as it is while half written, is an error and leaves the one before in place. So is
 * reading anything but a regular file again, since that could block the loop.
 */
bool cor_certificates_read(struct cor_certificates *certificates,
                           const struct cor_kubeconfig *config, struct cor_error *err);

/* Takes a copy of a client certificate and key from elsewhere. Both may be empty. */
void cor_certificates_set_pair(struct cor_certificates *certificates,
                               const struct cor_buf *certificate, const struct cor_buf *key);

/* Fills a zeroed `copy`. */
void cor_certificates_copy(struct cor_certificates *copy, const struct cor_certificates *original);
void cor_certificates_release(struct cor_certificates *certificates);

#endif
