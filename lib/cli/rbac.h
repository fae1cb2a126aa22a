/* The roles and bindings that `rbac` prints, which `manifests` prints too. */
#ifndef COR_CLI_RBAC_H
#define COR_CLI_RBAC_H

#include "cli/command.h"
#include "cli/options.h"

extern const struct cor_flag cor_flag_service_account;
extern const struct cor_flag cor_flag_role_prefix;

/* Cuts `copy`, which is of the flag's value `text`, in place and lends its halves to `account`. */
bool cor_service_account_split(const char *text, char *copy, struct cor_key *account,
                               struct cor_error *err);

/*
 * A list, for whichever of the flags of `rbac` the command has. Without `serving`, it has no roles
 * for webhooks. A failure is a usage error.
 */
json_t *cor_roles_new(const struct cor_invocation *invocation, bool elects_leader,
                      const struct cor_webhook_flags *serving, struct cor_error *err);

#endif
