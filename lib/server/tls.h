/* What a TLS server shows its clients: a chain of certificates, and the key of the first. */
#ifndef COR_SERVER_TLS_H
#define COR_SERVER_TLS_H

#include <coracle/error.h>

#include <gnutls/gnutls.h>
#include <string.h>

struct cor_tls_cert;

/* Both are PEM. Fails if either is unreadable or they do not match, and quotes neither. */
struct cor_tls_cert *cor_tls_cert_new(const char *chain, const char *key, struct cor_error *err);

/* Adds an owner. It lasts until each has freed it. */
struct cor_tls_cert *cor_tls_cert_share(struct cor_tls_cert *cert);
void cor_tls_cert_free(struct cor_tls_cert *cert);
COR_DEFINE_CLEANUP(cor_tls_cert)

/* Has a session use it, before the handshake. The caller keeps it for as long as that is in use. */
void cor_tls_cert_attach(const struct cor_tls_cert *cert, gnutls_session_t session);

/* Borrows `text`. GnuTLS does not write to its input. */
static inline gnutls_datum_t cor_datum_of(const char *text)
{
    return (gnutls_datum_t){(unsigned char *)text, (unsigned)strlen(text)};
}

#endif
