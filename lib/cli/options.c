#include "cli/options.h"

#include "server/listener.h"

#include <coracle/names.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The cluster. */

const struct cor_flag cor_flag_kubeconfig = {
    .name = "--kubeconfig",
    .value_name = "FILE",
    .help = "How to reach the cluster (default: $KUBECONFIG, in-cluster, ~/.kube/config)",
};

const struct cor_flag cor_flag_context = {
    .name = "--context",
    .value_name = "NAME",
    .help = "The kubeconfig's context to use (default: its current one)",
};

struct cor_connection *cor_cluster_connection_new(struct cor_loop *loop,
                                                  const struct cor_args *args,
                                                  struct cor_error *err)
{
    struct cor_kubeconfig_options where = {
        .path = cor_args_value(args, &cor_flag_kubeconfig),
        .context = cor_args_value(args, &cor_flag_context),
    };
    return cor_connection_new(loop, &where, err);
}

/* The scope. */

const struct cor_flag cor_flag_namespaces = {
    .name = "--namespace",
    .letter = 'n',
    .value_name = "NAME,...",
    .help = "Look after this namespace; may be repeated (default: all)",
};

const struct cor_flag cor_flag_shard = {
    .name = "--selector",
    .letter = 'l',
    .value_name = "SELECTOR",
    .help = "Look after only the primary objects with these labels",
};

static void add_namespace(struct cor_scope *scope, const char *name)
{
    size_t len = 0;
    for (; scope->namespaces && scope->namespaces[len]; len++) {
        if (cor_str_equal(scope->namespaces[len], name))
            return;
    }
    scope->namespaces = cor_resize(scope->namespaces, len + 2, sizeof *scope->namespaces);
    scope->namespaces[len] = cor_str_copy(name);
    scope->namespaces[len + 1] = NULL;
}

/*
 * An empty name is refused. It is more likely to come from an unset shell variable than to mean all
 * namespaces.
 */
static bool add_namespaces(struct cor_scope *scope, const char *list, struct cor_error *err)
{
    cor_auto_free char *copy = cor_str_copy(list);
    for (char *rest = copy, *name; (name = strsep(&rest, ","));) {
        if (!cor_is_dns_label(name))
            return cor_fail_value(err, &cor_flag_namespaces, name, "a namespace");
        add_namespace(scope, name);
    }
    return true;
}

/* An empty selector is refused too: this shard would write to the objects of all the others. */
static bool set_shard(struct cor_scope *scope, const char *selector, struct cor_error *err)
{
    scope->shard = cor_selector_parse(selector, err);
    if (!scope->shard)
        return cor_wrap(err, "%s", cor_flag_shard.name);
    return !cor_selector_is_empty(scope->shard) ||
           cor_fail_value(err, &cor_flag_shard, selector, "a selector of some objects");
}

struct cor_scope *cor_scope_new(const struct cor_args *args, struct cor_error *err)
{
    cor_auto(cor_scope) scope = cor_alloc(sizeof *scope);
    for (const char *const *list = cor_args_values(args, &cor_flag_namespaces); *list; list++) {
        if (!add_namespaces(scope, *list, err))
            return NULL;
    }

    const char *selector = cor_args_value(args, &cor_flag_shard);
    return !selector || set_shard(scope, selector, err) ? cor_take(&scope) : NULL;
}

void cor_scope_free(struct cor_scope *scope)
{
    if (!scope)
        return;
    for (const char **name = scope->namespaces; name && *name; name++)
        free((char *)*name);
    free(scope->namespaces);
    cor_selector_free(scope->shard);
    free(scope);
}

char *cor_scope_namespaces_new(const struct cor_scope *scope)
{
    struct cor_buf list = {0};
    for (const char **ns = scope->namespaces; ns && *ns; ns++) {
        cor_buf_separate(&list, ",");
        cor_buf_add_str(&list, *ns);
    }
    return scope->namespaces ? cor_buf_take(&list) : NULL;
}

/* Leader election. */

const struct cor_flag cor_flag_leader_elect = {
    .name = "--leader-elect",
    .help = "Write only while holding a Lease, so that several copies can run",
};

const struct cor_flag cor_flag_on_loss = {
    .name = "--leader-elect-on-loss",
    .choices = COR_STRINGS("exit", "standby"),
    .fallback = "exit",
    .help = "What a leader does when it loses the Lease",
};

const struct cor_flag cor_flag_lease_namespace = {
    .name = "--leader-election-namespace",
    .value_name = "NAME",
    .help = "The Lease's namespace (default: the pod's, or the context's)",
};

const struct cor_flag cor_flag_lease_name = {
    .name = "--leader-election-id",
    .value_name = "NAME",
    .fallback = "{program}",
    .help = "The Lease's name, of which each shard needs its own",
};

const struct cor_flag cor_flag_lease_duration = {
    .name = "--leader-elect-lease-duration",
    .value_name = "DURATION",
    .fallback = "15s",
    .help = "How long others wait for a silent leader",
};

const struct cor_flag cor_flag_renew_deadline = {
    .name = "--leader-elect-renew-deadline",
    .value_name = "DURATION",
    .fallback = "10s",
    .help = "How long a leader goes on without renewing the Lease",
};

const struct cor_flag cor_flag_retry_period = {
    .name = "--leader-elect-retry-period",
    .value_name = "DURATION",
    .fallback = "2s",
    .help = "How often the Lease is renewed or looked at",
};

bool cor_election_read(struct cor_election *election, const struct cor_args *args,
                       struct cor_error *err)
{
    struct cor_key lease = {cor_args_value(args, &cor_flag_lease_namespace),
                            cor_args_value(args, &cor_flag_lease_name)};
    if (lease.ns && !cor_is_dns_label(lease.ns))
        return cor_fail_value(err, &cor_flag_lease_namespace, lease.ns, "a namespace");
    if (!cor_is_dns_subdomain(lease.name))
        return cor_fail_value(err, &cor_flag_lease_name, lease.name, "a name for a Lease");

    election->lease = lease;
    election->stands_by_on_loss = cor_str_equal(cor_args_value(args, &cor_flag_on_loss), "standby");
    return cor_args_duration(args, &cor_flag_lease_duration, &election->duration_ms, err) &&
           cor_args_duration(args, &cor_flag_renew_deadline, &election->renew_deadline_ms, err) &&
           cor_args_duration(args, &cor_flag_retry_period, &election->retry_ms, err) &&
           cor_election_check(election, err);
}

/* Webhooks. */

const struct cor_flag cor_flag_webhook_address = {
    .name = "--webhook-bind-address",
    .value_name = "ADDRESS",
    .fallback = ":9443",
    .help = "Where to serve webhooks, if one is turned on",
};

const struct cor_flag cor_flag_webhook_service = {
    .name = "--webhook-service",
    .value_name = "[NAMESPACE/]NAME",
    .fallback = "{program}-webhook",
    .help = "The Service through which the API server calls them",
};

const struct cor_flag cor_flag_webhook_url = {
    .name = "--webhook-url",
    .value_name = "HOST:PORT",
    .help = "Where the API server calls them, if not through a Service",
};

const struct cor_flag cor_flag_tls_cert_file = {
    .name = "--tls-cert-file",
    .value_name = "PATH",
    .help = "Their certificate and its chain, in PEM (default: issue one and renew it)",
};

const struct cor_flag cor_flag_tls_key_file = {
    .name = "--tls-private-key-file",
    .value_name = "PATH",
    .help = "That certificate's key, in PEM",
};

static bool read_service(struct cor_webhook_flags *flags, const char *value, struct cor_error *err)
{
    cor_auto_free char *text = cor_str_copy(value);
    struct cor_key service = cor_key_split(text);
    bool has_ns = service.name != text;
    if (!cor_is_dns_label(service.name) || (has_ns && !cor_is_dns_label(service.ns)))
        return cor_fail_value(err, &cor_flag_webhook_service, value, "[NAMESPACE/]NAME");

    snprintf(flags->service_ns, sizeof flags->service_ns, "%s", service.ns);
    flags->service_name = value + (service.name - text);
    return true;
}

static bool check_url(const char *url, struct cor_error *err)
{
    if (*url == ':' || strchr(url, '/'))
        return cor_fail_value(err, &cor_flag_webhook_url, url, "HOST:PORT");
    return cor_listen_address_check(url, err) || cor_wrap(err, "%s", cor_flag_webhook_url.name);
}

static bool fail_together(const struct cor_flag *given, const char *verb,
                          const struct cor_flag *other, struct cor_error *err)
{
    return cor_fail(err, COR_E_INVALID, "%s %s %s", given->name, verb, other->name);
}

bool cor_webhook_flags_read(struct cor_webhook_flags *flags, const struct cor_args *args,
                            struct cor_error *err)
{
    *flags = (struct cor_webhook_flags){
        .address = cor_args_value(args, &cor_flag_webhook_address),
        .url = cor_args_value(args, &cor_flag_webhook_url),
        .cert_file = cor_args_value(args, &cor_flag_tls_cert_file),
        .key_file = cor_args_value(args, &cor_flag_tls_key_file),
    };
    if (flags->cert_file && !flags->key_file)
        return fail_together(&cor_flag_tls_cert_file, "needs", &cor_flag_tls_key_file, err);
    if (flags->key_file && !flags->cert_file)
        return fail_together(&cor_flag_tls_key_file, "needs", &cor_flag_tls_cert_file, err);
    if (flags->url && *cor_args_values(args, &cor_flag_webhook_service))
        return fail_together(&cor_flag_webhook_url, "excludes", &cor_flag_webhook_service, err);
    if (!cor_listen_address_check(flags->address, err))
        return cor_wrap(err, "%s", cor_flag_webhook_address.name);
    return (!flags->url || check_url(flags->url, err)) &&
           read_service(flags, cor_args_value(args, &cor_flag_webhook_service), err);
}
