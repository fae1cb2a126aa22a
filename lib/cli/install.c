/* The `manifests` command, which prints a whole install. */
#include "cli/controller_flags.h"
#include "cli/daemon.h"
#include "cli/daemon_objects.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/printer.h"
#include "cli/rbac.h"
#include "object/converge.h"

#include <coracle/names.h>

#include <stdlib.h>
#include <string.h>

enum {
    MAX_REPLICAS = 100
};

static const struct cor_flag image_flag = {
    .name = "--image",
    .value_name = "IMAGE",
    .help = "The container image, whose entry point must be this program; required",
};

static const struct cor_flag other_image_flag = {
    .name = "--operator-image",
    .value_name = "IMAGE",
    .help = "The same, for a program whose controllers have an --image of their own",
};

static const struct cor_flag crds_flag = {
    .name = "--crds",
    .value_name = "PATH",
    .help = "A file or folder of CRDs to print first, or - for stdin; repeatable",
};

static const struct cor_flag replicas_flag = {
    .name = "--replicas",
    .value_name = "COUNT",
    .fallback = "1",
    .help = "How many pods to run",
};

static const struct cor_flag leader_elect_flag = {
    .name = "--leader-elect",
    .fallback = "true",
    .help = "Have the pods elect a leader; if this is false, only one runs at a time",
};

/* The flags that are passed on to `run`, besides those of the controllers. */
#define RUN_FLAGS                                                                                  \
    &cor_flag_controllers, &cor_flag_namespaces, &cor_flag_shard, &cor_flag_lease_name,            \
        &cor_flag_log_format, &cor_flag_log_level

/* What the command line asks for. */
struct install {
    const struct cor_invocation *invocation;
    struct cor_key account; /* the Deployment's key too */
    const char *image;
    long replicas;
    bool elects_leader;
};

static bool read_image(struct install *install, struct cor_error *err)
{
    const struct cor_args *args = install->invocation->args;
    const struct cor_flag *flag =
        cor_args_value(args, &other_image_flag) ? &other_image_flag : &image_flag;
    install->image = cor_args_value(args, flag);
    if (!install->image)
        return cor_fail(err, COR_E_INVALID,
                        "%s is required, or %s if a controller has taken that name",
                        image_flag.name, other_image_flag.name);
    return (*install->image && !strpbrk(install->image, " \t\r\n")) ||
           cor_fail_value(err, flag, install->image, "the name of an image");
}

static bool read_replicas(struct install *install, struct cor_error *err)
{
    const char *text = cor_args_value(install->invocation->args, &replicas_flag);
    char *end;
    install->replicas = strtol(text, &end, 10);
    if (*end || install->replicas < 1 || install->replicas > MAX_REPLICAS) {
        cor_auto_free char *what = cor_format("a number from 1 to %d", MAX_REPLICAS);
        return cor_fail_value(err, &replicas_flag, text, what);
    }
    return install->replicas == 1 || install->elects_leader ||
           cor_fail(err, COR_E_INVALID, "%s above 1 needs %s", replicas_flag.name,
                    leader_elect_flag.name);
}

/* The name is also the value of the label app.kubernetes.io/instance. */
static bool check_name(const struct install *install, struct cor_error *err)
{
    return cor_is_label_value(install->account.name) ||
           cor_fail_value(err, &cor_flag_service_account, install->account.name,
                          "a name of at most 63 characters");
}

/*
 * A webhook needs a ValidatingWebhookConfiguration, whose rules say which requests it gets. A
 * controller does not declare those rules, so we cannot print one.
 */
static bool check_webhooks(const struct cor_invocation *invocation, struct cor_error *err)
{
    for (const struct cor_controller *const *each = invocation->controllers; *each; each++) {
        const struct cor_webhook *webhook = (*each)->webhook;
        if (webhook && cor_args_value(invocation->args, webhook->flag))
            return cor_fail(err, COR_E_INVALID,
                            "%s turns on a webhook, whose rules this command does not know; leave "
                            "it out, and then add the flag, a Service, the "
                            "ValidatingWebhookConfiguration '%s' and the roles from 'rbac %s'",
                            webhook->flag->name, webhook->configuration, webhook->flag->name);
    }
    return true;
}

/*
 * A CRD that was saved with `kubectl get` has a UID and a resource version, which any other cluster
 * would refuse.
 */
static json_t *portable_new(const json_t *crd)
{
    json_t *portable = cor_applied_new(NULL, crd);
    cor_unset(portable, "status");
    return portable;
}

static json_t *crds_new(const struct cor_args *args, struct cor_error *err)
{
    struct cor_input_options options = {
        .paths = cor_args_values(args, &crds_flag),
        .controllers = COR_CONTROLLERS(NULL),
    };
    json_auto_t *inputs = cor_inputs_new(&options, err);
    if (!inputs)
        return NULL;
    json_auto_t *crds = cor_array_new();
    cor_each (crd, inputs) {
        if (!cor_is_kind(crd, &cor_kind_custom_resource_definition)) {
            cor_fail(err, COR_E_INVALID, "%s: %s '%s' is not a CustomResourceDefinition",
                     crds_flag.name, cor_kind_name(crd), cor_name(crd));
            return NULL;
        }
        cor_push(crds, portable_new(crd));
    }
    if (*options.paths && cor_len(crds) == 0) {
        cor_fail(err, COR_E_INVALID, "%s: the files hold no object", crds_flag.name);
        return NULL;
    }
    return cor_take(&crds);
}

static json_t *labels_new(const struct install *install)
{
    json_t *labels = cor_object_new();
    cor_set_str(labels, install->invocation->program->name, "app.kubernetes.io/name");
    cor_set_str(labels, install->account.name, "app.kubernetes.io/instance");
    return labels;
}

/*
 * We print the Namespace only if it is the program's own. Any other may hold other pods: the
 * restricted level could lock those out, and `kubectl delete` on our output would delete them.
 */
static bool has_own_namespace(const struct install *install)
{
    cor_auto_free char *own = cor_format("%s-system", install->invocation->program->name);
    return cor_str_equal(install->account.ns, own);
}

static json_t *namespace_new(const struct install *install)
{
    json_t *namespace = cor_template_new(
        NULL, "{apiVersion: v1, kind: Namespace, metadata: {name: $ns}}", install->account.ns);
    cor_set_label(namespace, "app.kubernetes.io/name", install->invocation->program->name);
    cor_namespace_restrict(namespace);
    return namespace;
}

static json_t *account_new(const struct install *install)
{
    json_auto_t *labels = labels_new(install);
    return cor_template_new(NULL,
                            "apiVersion: v1\n"
                            "kind: ServiceAccount\n"
                            "metadata: {name: $name, namespace: $ns, labels: $labels}\n",
                            install->account.name, install->account.ns, labels);
}

/* Gives the container's `run` what we were given for `flag`. */
static void pass_on(json_t *container, const struct cor_args *args, const struct cor_flag *flag)
{
    if (cor_flag_takes_value(flag)) {
        for (const char *const *value = cor_args_values(args, flag); *value; value++)
            cor_container_add_flag(container, flag->name, *value);
        return;
    }
    bool is_on = cor_args_value(args, flag);
    if (is_on != (flag->fallback != NULL))
        cor_container_add_flag(container, flag->name, is_on ? NULL : "false");
}

static void add_arguments(json_t *container, const struct install *install)
{
    cor_container_add_monitor_flags(container);
    if (install->elects_leader) {
        cor_container_add_flag(container, cor_flag_leader_elect.name, NULL);
        cor_container_add_flag(container, cor_flag_on_loss.name, "standby");
        cor_container_add_flag(container, cor_flag_lease_namespace.name, install->account.ns);
    }
    const struct cor_invocation *invocation = install->invocation;
    cor_auto_free const struct cor_flag **flags =
        cor_all_flags_new(COR_FLAGS(RUN_FLAGS), invocation->program->controllers);
    for (const struct cor_flag **flag = flags; *flag; flag++)
        pass_on(container, invocation->args, *flag);
}

/* A variable may hold a password, so the pod takes it from a Secret that we do not print. */
static void add_variable(json_t *container, const struct install *install, const char *name)
{
    if (cor_find(cor_get(container, "env"), "name", name))
        return;
    cor_auto_free char *secret = cor_format("%s-env", install->account.name);
    json_t *variable = cor_template_new(
        NULL,
        "{name: $name, valueFrom: {secretKeyRef: {name: $secret, key: $name, optional: true}}}",
        name, secret);
    cor_push(container, variable, "env");

    if (*cor_get_str_or(install->invocation->settings, "", name))
        cor_remark("warning: the value of %s is not printed; put it in the Secret '%s/%s'", name,
                   install->account.ns, secret);
}

static json_t *container_new(const struct install *install)
{
    const struct cor_invocation *invocation = install->invocation;
    json_t *container = cor_daemon_container_new(invocation->program->name, install->image, "run");
    add_arguments(container, install);
    for (const struct cor_controller *const *each = invocation->controllers; *each; each++) {
        for (const char *const *name = (*each)->environment; name && *name; name++)
            add_variable(container, install, *name);
    }
    return container;
}

static json_t *deployment_new(const struct install *install)
{
    json_auto_t *labels = labels_new(install);
    json_auto_t *container = container_new(install);
    return cor_daemon_deployment_new((struct cor_daemon_deployment){
        .key = install->account,
        .labels = labels,
        .container = container,
        .replicas = install->replicas,
        .elects_leader = install->elects_leader,
    });
}

static enum cor_exit manifests(const struct cor_invocation *invocation)
{
    const struct cor_args *args = invocation->args;
    struct install install = {invocation,
                              .elects_leader = cor_args_value(args, &leader_elect_flag)};
    struct cor_error err;
    if (!read_image(&install, &err) || !read_replicas(&install, &err))
        return cor_usage_error(invocation, &err);
    cor_auto_free char *account_text = cor_service_account_new(args, &install.account, &err);
    bool is_valid = account_text && check_name(&install, &err) && check_webhooks(invocation, &err);
    json_auto_t *roles =
        is_valid ? cor_roles_new(invocation, install.elects_leader, NULL, &err) : NULL;
    if (!roles)
        return cor_usage_error(invocation, &err);

    json_auto_t *objects = crds_new(args, &err);
    if (!objects)
        return cor_complain(err.message);
    if (has_own_namespace(&install))
        cor_push(objects, namespace_new(&install));
    cor_push(objects, account_new(&install));
    cor_append_all(objects, roles);
    cor_push(objects, deployment_new(&install));
    cor_manifests_print(args, objects, cor_copy);
    return COR_EXIT_OK;
}

const struct cor_command cor_command_manifests = {
    .name = "manifests",
    .summary = "Print a whole install, for kubectl to apply",
    .details =
        "Prints the CRDs that it is given, a Namespace, a ServiceAccount, the roles of 'rbac'\n"
        "and a Deployment that meets the restricted Pod Security level. The flags that it\n"
        "shares with 'run' are passed on. The Deployment takes its namespace and name from\n"
        "--serviceaccount; a namespace other than the default one must exist. Environment\n"
        "variables come from the optional Secret NAME-env, and are never printed. It refuses\n"
        "a flag that turns on a webhook. It needs no cluster.",
    .flags = COR_FLAGS(&image_flag, &other_image_flag, &crds_flag, &replicas_flag,
                       &cor_flag_service_account, &cor_flag_role_prefix, &leader_elect_flag,
                       RUN_FLAGS, &cor_flag_manifest_output),
    .examples = COR_EXAMPLES(
        {"Install it", "--image example.com/{program}:1 --crds crds/ | kubectl apply -f -"},
        {"See two replicas that look after one namespace",
         "--image example.com/{program}:1 --replicas 2 -n shop"}),
    .perform = manifests,
};
