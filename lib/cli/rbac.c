/* The `rbac` command. */
#include "cli/rbac.h"

#include "cli/controller_flags.h"
#include "cli/daemon_objects.h"
#include "cli/options.h"
#include "cli/printer.h"

#include "controller/rbac.h"
#include "webhook/rotation_policy.h"

#include <coracle/names.h>

#include <string.h>

const struct cor_flag cor_flag_service_account = {
    .name = "--serviceaccount",
    .value_name = "NAMESPACE:NAME",
    .fallback = "{program}-system:{program}",
    .help = "Whom the roles are bound to",
};

const struct cor_flag cor_flag_role_prefix = {
    .name = "--role-prefix",
    .value_name = "NAME",
    .fallback = "{program}",
    .help = "What the names of roles and bindings start with",
};

/* The roles so far, and what all of them share. */
struct policy {
    const char *program;
    const char *prefix;
    struct cor_key account;
    json_t *objects;
};

static json_t *role_new(const struct policy *policy, struct cor_key key, const json_t *rules)
{
    json_t *role = cor_object_new();
    cor_set_str(role, "rbac.authorization.k8s.io/v1", "apiVersion");
    cor_set_str(role, *key.ns ? "Role" : "ClusterRole", "kind");
    cor_set_str(role, key.name, "metadata", "name");
    cor_set_str(role, *key.ns ? key.ns : NULL, "metadata", "namespace");
    cor_set_label(role, "app.kubernetes.io/name", policy->program);
    cor_set(role, rules, "rules");
    return role;
}

/* Adds a role and its binding, unless there are no rules. `ns` is "" for the whole cluster. */
static void grant(struct policy *policy, const char *ns, const char *purpose, const json_t *rules)
{
    if (cor_len(rules) == 0)
        return;
    cor_auto_free char *name = cor_format("%s-%s", policy->prefix, purpose);
    json_auto_t *role = role_new(policy, (struct cor_key){ns, name}, rules);
    cor_append(policy->objects, role);
    cor_push(policy->objects, cor_role_binding_new(role, policy->account));
}

static void grant_controller(struct policy *policy, const struct cor_controller *controller,
                             const json_t *namespaces)
{
    enum cor_rbac_scope wide_reach = cor_len(namespaces) ? COR_RBAC_CLUSTER : COR_RBAC_ANY;
    json_auto_t *wide = cor_controller_rules_new(controller, wide_reach);
    grant(policy, "", controller->name, wide);

    json_auto_t *local = cor_controller_rules_new(controller, COR_RBAC_NAMESPACE);
    cor_each (ns, namespaces)
        grant(policy, cor_as_str(ns), controller->name, local);
}

/*
 * RBAC cannot always grant a poll as little as it needs. The role and its binding get an annotation
 * that tells an administrator what else they allow.
 */
static void grant_poll(struct policy *policy, const struct cor_controller *controller)
{
    json_auto_t *rules = cor_poll_rules_new(controller->poll);
    cor_auto_free char *purpose = cor_format("%s-%s", controller->name, controller->poll->name);
    size_t first = cor_len(policy->objects);
    grant(policy, "", purpose, rules);
    cor_each_edit (object, policy->objects) {
        if (cor_index_of(object) >= first)
            cor_set_str(object, controller->poll->caution, "metadata", "annotations",
                        "kubernetes.io/description");
    }
}

static void grant_certificate(struct policy *policy, const struct cor_controller *controller,
                              const char *service)
{
    struct cor_webhook_client_config client_config = {.service = {policy->account.ns, service}};
    cor_auto_free char *secret = cor_webhook_secret_name_new(&client_config);
    cor_auto_free char *purpose = cor_format("%s-webhook", controller->name);
    json_auto_t *wide = cor_bundle_rules_new(controller->webhook);
    json_auto_t *local = cor_secret_rules_new(secret);
    grant(policy, "", purpose, wide);
    grant(policy, policy->account.ns, purpose, local);
}

static void grant_lease(struct policy *policy, struct cor_key lease)
{
    json_auto_t *rules = cor_lease_rules_new(lease.name);
    grant(policy, lease.ns ?: policy->account.ns, "leader-election", rules);
}

static json_t *sorted_new(const char *const *names)
{
    json_auto_t *set = cor_object_new();
    for (; names && *names; names++)
        cor_set_bool(set, true, *names);
    return cor_sorted_keys_new(set);
}

char *cor_service_account_new(const struct cor_args *args, struct cor_key *account,
                              struct cor_error *err)
{
    const char *value = cor_args_value(args, &cor_flag_service_account);
    cor_auto_free char *text = cor_str_copy(value);
    char *rest = text;
    account->ns = strsep(&rest, ":");
    account->name = rest;
    if (cor_is_dns_label(account->ns) && cor_is_dns_subdomain(account->name))
        return cor_take(&text);
    cor_fail_value(err, &cor_flag_service_account, value,
                   "a namespace and a name with a colon between");
    return NULL;
}

static bool check_prefix(const char *prefix, struct cor_error *err)
{
    return cor_is_dns_subdomain(prefix) ||
           cor_fail_value(err, &cor_flag_role_prefix, prefix, "a name");
}

json_t *cor_roles_new(const struct cor_invocation *invocation, bool elects_leader,
                      const struct cor_webhook_flags *serving, struct cor_error *err)
{
    const struct cor_args *args = invocation->args;
    json_auto_t *objects = cor_array_new();
    struct policy policy = {
        .program = invocation->program->name,
        .prefix = cor_args_value(args, &cor_flag_role_prefix),
        .objects = objects,
    };
    struct cor_election election = {0};
    cor_auto(cor_scope) scope = cor_scope_new(args, err);
    if (!scope || !cor_election_read(&election, args, err) || !check_prefix(policy.prefix, err))
        return NULL;
    cor_auto_free char *account_text = cor_service_account_new(args, &policy.account, err);
    if (!account_text)
        return NULL;

    json_auto_t *namespaces = sorted_new(scope->namespaces);
    for (const struct cor_controller *const *each = invocation->controllers; *each; each++) {
        grant_controller(&policy, *each, namespaces);
        if ((*each)->poll && cor_args_value(args, (*each)->poll->flag))
            grant_poll(&policy, *each);
        if ((*each)->webhook && cor_args_value(args, (*each)->webhook->flag) && serving &&
            !serving->cert_file)
            grant_certificate(&policy, *each, serving->service_name);
    }
    if (elects_leader)
        grant_lease(&policy, election.lease);
    return cor_take(&objects);
}

static enum cor_exit rbac(const struct cor_invocation *invocation)
{
    struct cor_error err;
    struct cor_webhook_flags serving;
    if (!cor_webhook_flags_read(&serving, invocation->args, &err))
        return cor_usage_error(invocation, &err);

    bool elects_leader = cor_args_value(invocation->args, &cor_flag_leader_elect);
    json_auto_t *roles = cor_roles_new(invocation, elects_leader, &serving, &err);
    if (!roles)
        return cor_usage_error(invocation, &err);
    cor_manifests_print(invocation->args, roles, cor_copy);
    return COR_EXIT_OK;
}

const struct cor_command cor_command_rbac = {
    .name = "rbac",
    .summary = "Print the least RBAC that the controllers need",
    .details =
        "Prints a role and a binding for each controller. Set the flags that it shares with\n"
        "'run' to the same values. With --namespace it prints Roles, and a ClusterRole only\n"
        "for what a controller needs in the whole cluster. With --leader-elect it adds a\n"
        "Role for the Lease, taking the pod's namespace to be the ServiceAccount's. For a\n"
        "webhook that is turned on it adds the roles for its certificate, unless files supply\n"
        "that. It needs no cluster.",
    .flags = COR_FLAGS(&cor_flag_controllers, &cor_flag_namespaces, &cor_flag_service_account,
                       &cor_flag_role_prefix, &cor_flag_leader_elect, &cor_flag_lease_namespace,
                       &cor_flag_lease_name, &cor_flag_webhook_service, &cor_flag_webhook_url,
                       &cor_flag_tls_cert_file, &cor_flag_tls_key_file, &cor_flag_manifest_output),
    .examples = COR_EXAMPLES(
        {"Grant what the standard install needs", "--leader-elect | kubectl apply -f -"},
        {"See what two namespaces need", "-n shop -n blog"}),
    .perform = rbac,
    .waives_required_flags = true,
};
