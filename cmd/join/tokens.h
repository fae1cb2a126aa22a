/*
 * The tokens of a cluster's ServiceAccount. Each is a Secret that Kubernetes' token controller
 * fills in. It never expires, and is valid for as long as the Secret and the account exist.
 *
 * Kubernetes invalidates a token that has not been used for a year, but only one that its account
 * lists under `secrets`. So the account lists none.
 */
#ifndef CMD_JOIN_TOKENS_H
#define CMD_JOIN_TOKENS_H

#include "api_client.h"

/*
 * The Secret of the newest token of the stored `account`, once it has been filled in. One is
 * created first if there is none, or if `rotates`.
 */
json_t *token_secret_new(struct api_client *hub, const json_t *account, bool rotates,
                         struct cor_error *err);

/*
 * Deletes the tokens that `join` made for `cluster`, except the Secret `kept`, which may be NULL.
 */
bool tokens_revoke(struct api_client *hub, const char *cluster, const json_t *kept,
                   struct cor_error *err);

#endif
