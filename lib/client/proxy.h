/*
 * Which proxy leads to a server, by kubectl's rules. libcurl's own differ: it would proxy loopback,
 * obey ALL_PROXY, ignore ports in NO_PROXY and let that variable override a kubeconfig.
 */
#ifndef COR_CLIENT_PROXY_H
#define COR_CLIENT_PROXY_H

#include "client/address.h"

/* Zeroed is a direct connection. */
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
void cor_proxy_release(struct cor_proxy *proxy);

#endif
