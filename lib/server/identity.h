/* What a TLS server shows its clients: a chain of certificates, and the key of the first. */
#ifndef COR_SERVER_IDENTITY_H
#define COR_SERVER_IDENTITY_H

#include <coracle/error.h>

struct cor_identity;
struct gnutls_session_int;

/* Both are PEM. Fails if either is unreadable or they do not match, and quotes neither. */
struct cor_identity *cor_identity_new(const char *chain, const char *key, struct cor_error *err);

/* Adds an owner. The identity lasts until each has freed it. */
struct cor_identity *cor_identity_share(struct cor_identity *identity);
void cor_identity_free(struct cor_identity *identity);
COR_DEFINE_CLEANUP(cor_identity)

/* Has a session use it, before the handshake. The caller keeps it for as long as that is in use. */
void cor_identity_attach(const struct cor_identity *identity, struct gnutls_session_int *session);

#endif
