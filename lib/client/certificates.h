/* The certificates that we and the server know each other by. */
#ifndef COR_CLIENT_CERTIFICATES_H
#define COR_CLIENT_CERTIFICATES_H

#include "client/kubeconfig.h"

/* Each is PEM that has been checked to be usable, or empty. Zeroed has none. */
struct cor_certificates {
    struct cor_buf authority;
    struct cor_buf certificate;
    struct cor_buf key;
    uint64_t version; /* rises with every change */
};

/*
 * Reads those that `config` names, for the first time or again. An authority or a pair that is
 * unusable, as it is while half written, is an error and leaves the one before in place.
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
