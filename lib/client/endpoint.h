/* Where the API server is, the way to it, and what else is the same for every request. */
#ifndef COR_CLIENT_ENDPOINT_H
#define COR_CLIENT_ENDPOINT_H

#include "client/kubeconfig.h"
#include "client/proxy.h"

struct curl_slist;

struct cor_endpoint {
    char *url; /* with its path prefix; without a user, a query or a final slash */
    bool is_https;
    bool is_insecure;
    bool wants_gzip; /* it pays even on loopback: fewer TLS records cost less than inflating */
    struct cor_proxy proxy;
    json_t *headers; /* a list of whole lines */

    /*
     * libcurl takes the name that it asks for and verifies from the URL. So `tls-server-name`
     * replaces the host in `request_url`, and `detour` leads back to the real one.
     */
    char *request_url;
    struct curl_slist *detour;
};

/* Fills a zeroed `endpoint`, which needs releasing after a failure too. */
bool cor_endpoint_load(struct cor_endpoint *endpoint, const struct cor_kubeconfig *config,
                       struct cor_error *err);
void cor_endpoint_release(struct cor_endpoint *endpoint);

#endif
