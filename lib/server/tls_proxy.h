/*
 * TLS termination for one connection: what the client sends comes out of a plain socket, and what
 * is written to that socket goes to the client.
 *
 * libmicrohttpd can speak TLS itself, but only through GnuTLS. libcurl already brings OpenSSL, and
 * a second TLS library would cost megabytes in every process.
 */
#ifndef COR_SERVER_TLS_PROXY_H
#define COR_SERVER_TLS_PROXY_H

#include "base/loop.h"
#include "server/tls.h"

struct cor_tls_proxy;

struct cor_tls_proxy_options {
    struct cor_loop *loop;
    const struct cor_tls_cert *cert;

    /* Lets the reader of the plain socket answer within this turn. It may free the proxy. */
    void (*on_input)(void *arg);
    void *arg;
};

/*
 * Takes `*socket`, which must not block, and puts the plain socket in its place. That one ends when
 * the client leaves or breaks the protocol. NULL, with `*socket` as it was, if descriptors run out.
 */
struct cor_tls_proxy *cor_tls_proxy_new(int *socket, const struct cor_tls_proxy_options *options);

/*
 * Passes on as much of what is left for the client as the kernel takes at once, which is about
 * 128 KiB, and closes the connection. The caller closes the plain socket.
 */
void cor_tls_proxy_free(struct cor_tls_proxy *proxy);

#endif
