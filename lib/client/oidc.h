/*
 * A kubeconfig user's `auth-provider` named "oidc". Its id-token is sent as a bearer token.
 * Renewing that is left to kubectl or a login tool, which write the new one into the kubeconfig.
 */
#ifndef COR_CLIENT_OIDC_H
#define COR_CLIENT_OIDC_H

#include "client/kubeconfig.h"

/* The user's id-token. If there is none, NULL and an error that says how to get one. */
const char *cor_id_token(const struct cor_stanza *user, struct cor_error *err);

/* The same, as the user's file has it now. Owned. It must be for the same issuer and client. */
char *cor_id_token_reread_new(const struct cor_stanza *user, struct cor_error *err);

/* In seconds since 1970. INT64_MAX if `token` does not say: the server then decides. */
int64_t cor_id_token_expiry(const char *token);

/* Says that the user's id-token has expired, and how to renew it. Returns false. */
bool cor_id_token_fail_expired(const struct cor_stanza *user, int64_t expiry,
                               struct cor_error *err);

#endif
