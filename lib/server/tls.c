#include "server/tls.h"

#include "base/x509.h"

#include <openssl/ssl.h>
#include <stdlib.h>
#include <string.h>

#define TLS_1_2_CIPHERS "ECDHE+AESGCM:ECDHE+CHACHA20"

struct cor_tls_cert {
    SSL_CTX *context;
};

/*
 * Security level 0 leaves it to the client to judge the certificates. At any higher level OpenSSL
 * refuses a chain with one SHA-1 signature, even in a certificate that the client does not need.
 * Sessions are never resumed, since the API server keeps its connections.
 */
static SSL_CTX *context_new(void)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!context)
        return NULL;
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(context, TLS_1_2_CIPHERS);
    SSL_CTX_set_security_level(context, 0);
    SSL_CTX_set_options(context,
                        SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET | SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 0);
    return context;
}

static bool use_pair(SSL_CTX *context, STACK_OF(X509) * chain, EVP_PKEY *key)
{
    X509 *first = sk_X509_shift(chain);
    bool is_used = SSL_CTX_use_cert_and_key(context, first, key, chain, true) == 1;
    X509_free(first);
    return is_used;
}

struct cor_tls_cert *cor_tls_cert_new(const char *chain, const char *key, struct cor_error *err)
{
    cor_auto_x509_list certificates = cor_x509_list_new(chain, strlen(chain));
    cor_auto_private_key private_key = cor_private_key_new(key, strlen(key));
    if (sk_X509_num(certificates) <= 0 || !private_key) {
        cor_fail(err, COR_E_INVALID, "they are not a certificate and an unencrypted key in PEM");
        return NULL;
    }
    if (!cor_x509_list_has_key(certificates, private_key)) {
        cor_fail(err, COR_E_INVALID, "the key is not that of the first certificate");
        return NULL;
    }

    cor_auto(cor_tls_cert) cert = cor_alloc(sizeof *cert);
    cert->context = context_new();
    if (!cert->context || !use_pair(cert->context, certificates, private_key)) {
        cor_fail(err, COR_E_INVALID, "TLS cannot use them: %s", cor_openssl_take_error());
        return NULL;
    }
    return cor_take(&cert);
}

void cor_tls_cert_free(struct cor_tls_cert *cert)
{
    if (!cert)
        return;
    SSL_CTX_free(cert->context);
    free(cert);
}

SSL *cor_tls_session_new(const struct cor_tls_cert *cert, int socket)
{
    SSL *session = SSL_new(cert->context);
    SSL_set_fd(session, socket);
    SSL_set_accept_state(session);
    return session;
}
