/* The `join` command. */
#include "join/commands.h"
#include "join/kubeconfig.h"
#include "join/manifests.h"
#include "join/registration.h"
#include "join/tokens.h"

#include "base/text.h"
#include "builtin/kinds.h"
#include "cli/options.h"
#include "cli/printer.h"
#include "client/address.h"
#include "hybrid/agent.h"
#include "hybrid/kinds.h"
#include "meta/values.h"

#include <coracle/patch.h>

#include <string.h>

static const struct cor_flag server_flag = {
    .name = "--hub-server",
    .value_name = "URL",
    .help = "Where the cluster reaches the hub's API server (default: where you do)",
};

static const struct cor_flag image_flag = {
    .name = "--image",
    .value_name = "IMAGE",
    .help = "The agent's image (default: coracle, with this version as its tag)",
};

static const struct cor_flag all_namespaces_flag = {
    .name = "--all-namespaces",
    .letter = 'A',
    .help = "Lift the confinement of an earlier --namespace",
};

static const struct cor_flag rotate_flag = {
    .name = "--rotate",
    .help = "Issue a new token, and print that; the earlier ones stay valid",
};

static const struct cor_flag revoke_flag = {
    .name = "--revoke-old",
    .help = "Revoke every token of this cluster but the one that is printed",
};

static const struct cor_flag output_flag = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("yaml", "json", "kubeconfig"),
    .fallback = "yaml",
    .help = "YAML documents, one JSON List, or only the agent's kubeconfig for the hub",
};

/* The command line. */

static bool wants_kubeconfig(const struct cor_args *args)
{
    return cor_str_equal(cor_args_value(args, &output_flag), "kubeconfig");
}

/* No error quotes the URL, which may hold a password. */
static bool check_server(const char *url, struct cor_error *err)
{
    cor_auto_address address = {0};
    if (!cor_starts_with(url, "https://"))
        return cor_fail(err, COR_E_INVALID, "%s must start with https://", server_flag.name);
    if (!cor_address_parse(&address, url, "https", err))
        return cor_wrap(err, "%s is not a URL", server_flag.name);
    return !strpbrk(url, "@?#") ||
           cor_fail(err, COR_E_INVALID, "%s must have no user, query or fragment",
                    server_flag.name);
}

static bool check_image(const char *image, struct cor_error *err)
{
    return (*image && !strchr(image, ' ') && !cor_has_control(image, strlen(image))) ||
           cor_fail_value(err, &image_flag, image, "the name of an image");
}

static bool check_flags(const struct cor_args *args, const struct cor_scope *scope,
                        struct cor_error *err)
{
    const char *server = cor_args_value(args, &server_flag);
    const char *image = cor_args_value(args, &image_flag);
    bool lifts_confinement = cor_args_value(args, &all_namespaces_flag);
    if (wants_kubeconfig(args) && (image || scope->namespaces || lifts_confinement))
        return cor_fail(err, COR_E_INVALID,
                        "-o kubeconfig prints no agent, so it excludes --image, --namespace and"
                        " --all-namespaces");
    if (scope->namespaces && lifts_confinement)
        return cor_fail(err, COR_E_INVALID, "--namespace excludes --all-namespaces");
    if (scope->namespaces && cor_is_among(AGENT_NAMESPACE, scope->namespaces))
        return cor_fail(err, COR_E_INVALID,
                        "--namespace: '%s' is the agent's own, and would not confine it",
                        AGENT_NAMESPACE);
    return (!server || check_server(server, err)) && (!image || check_image(image, err));
}

/* Checks that come before the first write. */

/* The URL that the agent will dial. */
static const char *choose_server(const struct api_client *hub, const struct cor_args *args,
                                 struct cor_error *err)
{
    const char *given = cor_args_value(args, &server_flag);
    if (given)
        return given;

    const char *own = cor_connection_server(hub->connection);
    if (!cor_starts_with(own, "https://")) {
        cor_fail(err, COR_E_INVALID, "the agent cannot send its token to '%s': give an https %s",
                 own, server_flag.name);
        return NULL;
    }
    return own;
}

static bool check_crds(struct api_client *hub, struct cor_error *err)
{
    if (api_check_serves(hub, &kind_managed_cluster, "hub", err) &&
        api_check_serves(hub, &kind_manifest_work, "hub", err))
        return true;
    if (err->code == COR_E_NOT_FOUND)
        cor_fail(err, err->code,
                 "%s; if this is the right cluster and Open Cluster Management is not installed"
                 " there, run 'kubectl apply -k manifests/crds/hub'",
                 err->message);
    return false;
}

/* The agent may read and write every work in that namespace, so it must not be a tenant's. */
static bool check_namespace(const struct registration *registration, struct cor_error *err)
{
    const char *name = registration->cluster;
    const json_t *ns = registration->parts[PART_NAMESPACE].stored;
    if (!ns || registration->parts[PART_CLUSTER].stored ||
        cor_str_equal(cor_label(ns, CLUSTER_NAME_LABEL), name))
        return true;
    return cor_fail(err, COR_E_NOT_OURS,
                    "the hub has a namespace '%s' that is not a cluster's: choose another name, or"
                    " if it is meant for this cluster, label it %s=%s",
                    name, CLUSTER_NAME_LABEL, name);
}

static bool check_parts(const struct registration *registration, struct cor_error *err)
{
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        const char *kind = registration->parts[id].kind->name;
        const json_t *stored = registration->parts[id].stored;
        if (cor_is_deleting(stored))
            return cor_fail(err, COR_E_CONFLICT,
                            "the hub's %s '%s' is being deleted: try again when it is gone", kind,
                            cor_name(stored));
        if (stored && part_gives_access(id) && !is_made_by_join(stored))
            return cor_fail(err, COR_E_NOT_OURS,
                            "the hub has a %s '%s' for this cluster that 'join' did not make", kind,
                            cor_name(stored));
    }
    return true;
}

/*
 * Somebody who rotates a leaked token may mistype the cluster's name. Without this check, a new
 * cluster would join under that name, and the leaked token would stay valid.
 */
static bool check_rotation(const struct registration *registration, const struct cor_args *args,
                           struct cor_error *err)
{
    bool rotates = cor_args_value(args, &rotate_flag) || cor_args_value(args, &revoke_flag);
    return !rotates || registration->parts[PART_ACCOUNT].stored ||
           cor_fail(err, COR_E_INVALID, "cluster '%s' has not joined, so it has no token",
                    registration->cluster);
}

/* Writing to the hub. */

/* Restores a part that somebody has edited, such as a role's rules or `hubAcceptsClient`. */
static bool repair(struct api_client *hub, const struct part *part, struct cor_error *err)
{
    json_auto_t *patch = cor_copy(part->desired);
    cor_unset(patch, "metadata");
    json_auto_t *repaired = cor_merge_patched_new(part->stored, patch);
    if (cor_equal(repaired, part->stored))
        return true;
    cor_set_str(patch, cor_resource_version(part->stored), "metadata", "resourceVersion");
    return api_patch(hub, part->kind, cor_key_of(part->stored), patch, err);
}

/* A Lease that exists is left to the agents: its holder says which of them serves the cluster. */
static bool register_cluster(struct api_client *hub, struct registration *registration,
                             struct cor_error *err)
{
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        struct part *part = &registration->parts[id];
        if (!part->stored) {
            part->stored = api_create_new(hub, part->kind, part->desired, err);
            if (!part->stored)
                return false;
        } else if (id != PART_LEASE && !repair(hub, part, err)) {
            return false;
        }
    }
    return true;
}

/*
 * The namespaces that the agent is confined to, with commas between; NULL if it is not confined.
 * The account remembers them. Otherwise, running `join` again without --namespace, to upgrade or to
 * rotate a token, would give the hub the whole cluster.
 */
static char *confinement_new(const struct cor_args *args, const struct cor_scope *scope,
                             const json_t *account)
{
    if (cor_args_value(args, &all_namespaces_flag))
        return NULL;
    if (scope->namespaces)
        return cor_scope_namespaces_new(scope);
    const char *remembered = meta_nonempty(cor_annotation(account, JOIN_CONFINED_TO));
    return remembered ? cor_str_copy(remembered) : NULL;
}

static bool record_confinement(struct api_client *hub, const json_t *account,
                               const char *confinement, struct cor_error *err)
{
    if (cor_str_equal(cor_annotation(account, JOIN_CONFINED_TO) ?: "", confinement ?: ""))
        return true;
    json_auto_t *patch = cor_object_new();
    cor_set_str(patch, cor_uid(account), "metadata", "uid");
    if (confinement)
        cor_set_annotation(patch, JOIN_CONFINED_TO, confinement);
    else
        cor_set_null(patch, "metadata", "annotations", JOIN_CONFINED_TO);
    return api_patch(hub, &cor_kind_service_account, cor_key_of(account), patch, err);
}

/* Checks that the cluster can join, and creates what the hub lacks for it. */
static struct registration *admit_new(struct api_client *hub, const struct cor_args *args,
                                      const char *cluster, struct cor_error *err)
{
    cor_auto(registration) registration =
        check_crds(hub, err) ? registration_new(hub, cluster, err) : NULL;
    if (!registration || !check_namespace(registration, err) || !check_parts(registration, err) ||
        !check_rotation(registration, args, err) || !register_cluster(hub, registration, err))
        return NULL;
    return cor_take(&registration);
}

/* Issues and revokes tokens as the flags ask, and returns the agent's kubeconfig. */
static char *credential_new(struct api_client *hub, const struct cor_args *args, const char *server,
                            const json_t *account, struct cor_error *err)
{
    json_auto_t *secret = token_secret_new(hub, account, cor_args_value(args, &rotate_flag), err);
    if (!secret)
        return NULL;
    if (cor_args_value(args, &revoke_flag) &&
        !tokens_revoke(hub, cor_namespace(account), secret, err))
        return NULL;
    return hub_kubeconfig_new(server, cor_connection_kubeconfig(hub->connection), secret, err);
}

/* The output. */

static void warn_of_loopback(const struct api_client *hub)
{
    const char *own = cor_connection_server(hub->connection);
    struct cor_error err;
    cor_auto_address address = {0};
    if (cor_address_parse(&address, own, "https", &err) && cor_address_is_loopback(&address))
        cor_remark("warning: the hub's address is %s, which a pod or another machine cannot reach;"
                   " give one that it can with %s",
                   own, server_flag.name);
}

static void print_remarks(const struct api_client *hub, const struct cor_args *args,
                          const char *cluster)
{
    if (!cor_args_value(args, &server_flag))
        warn_of_loopback(hub);
    if (cor_args_value(args, &rotate_flag) && !cor_args_value(args, &revoke_flag))
        cor_remark("The earlier tokens are still valid. Once the agent has the new one, run"
                   " 'coracle join %s %s >/dev/null'.",
                   cluster, revoke_flag.name);
}

static void print_manifests(const struct cor_invocation *invocation, struct agent_install install)
{
    const struct cor_args *args = invocation->args;
    cor_auto_free char *own_image = cor_format("coracle:%s", invocation->program->version);
    install.image = cor_args_value(args, &image_flag) ?: own_image;
    json_auto_t *objects = install_manifests_new(&install);
    cor_manifests_print_as(cor_args_value(args, &output_flag), objects, cor_copy);
}

static enum cor_exit join(const struct cor_invocation *invocation)
{
    const struct cor_args *args = invocation->args;
    struct cor_error err;
    const char *cluster = cluster_operand(args, &err);
    cor_auto(cor_scope) scope = cluster ? cor_scope_new(args, &err) : NULL;
    if (!scope || !check_flags(args, scope, &err))
        return cor_usage_error(invocation, &err);

    cor_auto(api_client) hub = api_client_new(args, &err);
    const char *server = hub ? choose_server(hub, args, &err) : NULL;
    cor_auto(registration) registration = server ? admit_new(hub, args, cluster, &err) : NULL;
    if (!registration)
        return hub_complain(&err);

    const json_t *account = registration->parts[PART_ACCOUNT].stored;
    cor_auto_free char *confinement = confinement_new(args, scope, account);
    if (!record_confinement(hub, account, confinement, &err))
        return hub_complain(&err);
    cor_auto_free char *kubeconfig = credential_new(hub, args, server, account, &err);
    if (!kubeconfig)
        return hub_complain(&err);

    print_remarks(hub, args, cluster);
    json_auto_t *namespaces = confinement ? meta_items_new(confinement) : NULL;
    struct agent_install install = {
        .cluster = cluster,
        .hub_kubeconfig = kubeconfig,
        .namespaces = namespaces,
    };
    if (wants_kubeconfig(args))
        fputs(kubeconfig, stdout);
    else
        print_manifests(invocation, install);
    return COR_EXIT_OK;
}

const struct cor_command command_join = {
    .name = "join",
    .operands = "NAME",
    .summary = "Add a cluster to this hub, and print what runs its agent",
    .details =
        "Run it against the hub, as an administrator. It creates the ManagedCluster, its\n"
        "namespace, and an account that reaches only that cluster's objects. Apply the output in\n"
        "the cluster, and guard it: it holds the account's token. With --namespace the agent gets\n"
        "rights in those namespaces alone, which must exist. Running it again prints the same.",
    .flags = COR_FLAGS(&server_flag, &image_flag, &cor_flag_namespaces, &all_namespaces_flag,
                       &rotate_flag, &revoke_flag, &output_flag, &cor_flag_kubeconfig,
                       &cor_flag_context),
    .examples =
        COR_EXAMPLES({"Add the cluster east", "east | kubectl --context east apply -f -"},
                     {"Let the hub use only two namespaces",
                      "east -n shop,blog | kubectl --context east apply -f -"},
                     {"Get the credential for a plain process or for Helm", "east -o kubeconfig"},
                     {"Replace a token that has leaked",
                      "east --rotate --revoke-old | kubectl --context east apply -f -"}),
    .perform = join,
};
