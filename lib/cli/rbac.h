/* The roles and bindings that `rbac` prints, which `manifests` prints too. */
#ifndef COR_CLI_RBAC_H
#define COR_CLI_RBAC_H

#include "cli/command.h"
#include "cli/options.h"

extern const struct cor_flag cor_flag_service_account;
extern const struct cor_flag cor_flag_role_prefix;

/* Reads --serviceaccount into `account`, which then points into the result. NULL on failure. */
char *cor_service_account_new(const struct cor_args *args, struct cor_key *account,
                              struct cor_error *err);

/*
 * A list of the roles and bindings that the selected controllers need. A flag of `rbac` that the
 * command lacks counts as not given. If `serving` is NULL, there are no roles for webhooks. A
 * failure is a usage error.
 */
json_t *cor_roles_new(const struct cor_invocation *invocation, bool elects_leader,
                      const struct cor_webhook_flags *serving, struct cor_error *err);

#endif
