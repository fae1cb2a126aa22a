/* Where the API server is, the way to it, and what else is the same for every request. */
#ifndef COR_CLIENT_ENDPOINT_H
#define COR_CLIENT_ENDPOINT_H

#include "client/address.h"
#include "client/kubeconfig.h"

/*
 * Which proxy leads to a server, by kubectl's rules. libcurl's own differ: it would proxy loopback,
 * obey ALL_PROXY, ignore ports in NO_PROXY and let that variable override a kubeconfig.
 */

/* Owns both strings. A zeroed one means a direct connection. */
struct cor_proxy {
    char *url;  /* for libcurl: it may hold a password */
    char *name; /* for people */
};

/*
 * Fills a zeroed `proxy` from `configured`, a kubeconfig's proxy-url. If that is NULL, HTTPS_PROXY
 * or HTTP_PROXY applies, unless `server` is on loopback or in NO_PROXY.
 */
bool cor_proxy_choose(struct cor_proxy *proxy, const char *configured,
                      const struct cor_address *server, struct cor_error *err);

struct curl_slist;

struct cor_endpoint {
    char *url; /* with its path prefix; without a user, a query or a final slash */
    bool is_https;
    bool is_insecure;
    bool wants_gzip; /* even on loopback, where it saves more on TLS than inflating costs */
    struct cor_proxy proxy;
    json_t *headers; /* a list of whole lines */

    /*
     * libcurl takes the name that it asks for and verifies from the URL. So `tls-server-name`
     * replaces the host in `request_url`, and `connect_to` leads back to the real one.
     */
    char *request_url;
    struct curl_slist *connect_to;
};

/* Fills a zeroed `endpoint`, which needs releasing after a failure too. */
bool cor_endpoint_load(struct cor_endpoint *endpoint, const struct cor_kubeconfig *config,
                       struct cor_error *err);
void cor_endpoint_release(struct cor_endpoint *endpoint);

#endif
