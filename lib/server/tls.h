/* What a TLS server shows its clients: a chain of certificates, and the key of the first. */
#ifndef COR_SERVER_TLS_H
#define COR_SERVER_TLS_H

#include <coracle/error.h>

struct cor_tls_cert;
struct ssl_st;

/* Both are PEM. Fails if either is unreadable or they do not match, and quotes neither. */
struct cor_tls_cert *cor_tls_cert_new(const char *chain, const char *key, struct cor_error *err);
void cor_tls_cert_free(struct cor_tls_cert *cert);
COR_DEFINE_CLEANUP(cor_tls_cert)

/* OpenSSL's SSL for the server's side of `socket`, with TLS 1.2 or later. It may outlive `cert`. */
struct ssl_st *cor_tls_session_new(const struct cor_tls_cert *cert, int socket);

#endif
