/* Where the API server is, and the certificates that the two sides know each other by. */
#ifndef COR_CLIENT_ENDPOINT_H
#define COR_CLIENT_ENDPOINT_H

#include "client/kubeconfig.h"

struct cor_endpoint {
    char *url; /* with its path prefix; without a user, a query or a final slash */
    bool is_https;
    bool is_insecure;
    bool wants_gzip; /* not on loopback, where it costs more than it saves */

    /* PEM, checked to be usable; empty if there is none. */
    struct cor_buf authority;
    struct cor_buf certificate;
    struct cor_buf key;
};

/* Fills a zeroed `endpoint`, which needs releasing after a failure too. */
bool cor_endpoint_load(struct cor_endpoint *endpoint, const struct cor_kubeconfig *config,
                       struct cor_error *err);
void cor_endpoint_release(struct cor_endpoint *endpoint);

#endif
