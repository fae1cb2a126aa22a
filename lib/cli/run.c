#include "cli/cluster.h"
#include "cli/command.h"
#include "cli/daemon.h"
#include "cli/election.h"
#include "cli/monitor.h"
#include "cli/scope.h"
#include "cli/selection.h"
#include "cli/webhook.h"

#include "base/log.h"

/* The choices of these two are in the order of the log's enums. */
static const struct cor_flag log_format_flag = {
    .name = "--log-format",
    .choices = COR_STRINGS("text", "json"),
    .fallback = "text",
    .help = "The format of the log, which goes to stderr",
};

static const struct cor_flag log_level_flag = {
    .name = "--log-level",
    .choices = COR_STRINGS("debug", "info", "warn", "error"),
    .fallback = "info",
    .help = "The lowest level to log",
};

/* What the command line asks for. */
struct orders {
    struct cor_manager_options manager;
    struct cor_election election;
    struct cor_webhook_flags webhooks;
};

static enum cor_exit fail_to_start(const struct cor_error *err)
{
    cor_log_error("cannot start", "error", err->message);
    return COR_EXIT_FAILED;
}

/* Completes `election` with what the flags leave open. */
static struct cor_elector *elector_new(struct cor_daemon *daemon, struct cor_client *client,
                                       struct cor_election election, const char *own_ns,
                                       struct cor_error *err)
{
    election.lease.ns = election.lease.ns ?: own_ns;
    cor_daemon_follow(daemon, &election);
    return cor_elector_new(cor_daemon_loop(daemon), client, &election, err);
}

static struct cor_webhook_server *admitter_new(const struct cor_monitored *parts,
                                               const struct orders *orders, const char *own_ns,
                                               struct cor_error *err)
{
    /* Outside a cluster, "default" is what a context falls back on, and not where we run. */
    const struct cor_webhook_flags *flags = &orders->webhooks;
    bool has_own_ns = !flags->url || !cor_str_equal(own_ns, "default");
    struct cor_webhook_server_options options = {
        .loop = parts->loop,
        .client = parts->client,
        .manager = parts->manager,
        .running = &orders->manager,
        .address = flags->address,
        .exempt_ns = has_own_ns ? own_ns : NULL,
        .cert_file = flags->cert_file,
        .key_file = flags->key_file,
        .site.service = {*flags->service_ns ? flags->service_ns : own_ns, flags->service_name},
        .site.url = flags->url,
        .secret_ns = own_ns,
    };
    return cor_webhook_server_new(&options, err);
}

static enum cor_exit serve(const struct cor_invocation *invocation, const struct orders *orders)
{
    struct cor_error err;
    cor_auto(cor_daemon) daemon = cor_daemon_new();
    struct cor_loop *loop = cor_daemon_loop(daemon);
    cor_auto(cor_connection) connection = cor_cluster_connection_new(loop, invocation->args, &err);
    if (!connection)
        return fail_to_start(&err);
    const char *own_ns = cor_connection_namespace(connection);
    cor_log_info("starting", "version", invocation->program->version, "server",
                 cor_connection_server(connection));

    cor_auto(cor_client) client = cor_client_new(loop, cor_connection_transport(connection));
    cor_auto(cor_elector) elector = NULL;
    if (orders->manager.is_standby &&
        !(elector = elector_new(daemon, client, orders->election, own_ns, &err)))
        return fail_to_start(&err);

    cor_auto(cor_manager) manager = cor_manager_new(loop, client, &orders->manager);
    struct cor_monitored parts = {
        .version = invocation->program->version,
        .server = cor_connection_server(connection),
        .loop = loop,
        .client = client,
        .manager = manager,
        .elector = elector,
    };
    cor_auto(cor_webhook_server) webhook_server = NULL;
    if (cor_webhook_server_is_needed(&orders->manager) &&
        !(webhook_server = admitter_new(&parts, orders, own_ns, &err)))
        return fail_to_start(&err);

    parts.webhook_server = webhook_server;
    cor_auto(cor_monitor) monitor = cor_monitor_new(invocation->args, &parts, &err);
    if (!monitor)
        return fail_to_start(&err);
    return cor_daemon_run(daemon, (struct cor_daemon_parts){manager, elector, webhook_server});
}

static enum cor_exit run(const struct cor_invocation *invocation)
{
    const struct cor_args *args = invocation->args;
    struct cor_error err;
    struct orders orders = {0};
    cor_auto(cor_scope) scope = cor_scope_new(args, &err);
    if (!scope || !cor_election_read(&orders.election, args, &err) ||
        !cor_monitor_check(args, &err) || !cor_webhook_flags_read(&orders.webhooks, args, &err))
        return cor_usage_error(invocation, &err);

    orders.manager = (struct cor_manager_options){
        .controllers = invocation->controllers,
        .settings = invocation->settings,
        .namespaces = scope->namespaces,
        .shard = scope->shard,
        .may_poll = true,
        .is_standby = cor_args_value(args, &cor_flag_leader_elect),
    };
    orders.manager.is_prompt = cor_webhook_server_is_needed(&orders.manager);
    cor_log_configure((enum cor_log_level)cor_args_choice(args, &log_level_flag),
                      (enum cor_log_format)cor_args_choice(args, &log_format_flag));
    return serve(invocation, &orders);
}

const struct cor_command cor_command_run = {
    .name = "run",
    .summary = "Run the controllers against a cluster",
    .details =
        "Watches all namespaces and opens no port, unless told otherwise. On SIGTERM or SIGINT\n"
        "it waits up to 20 seconds for writes in flight and exits 0; a second signal ends it\n"
        "at once. Webhooks are served for 5 seconds after SIGTERM. A leader that loses its\n"
        "Lease exits 1.",
    .flags = COR_FLAGS(&cor_flag_kubeconfig, &cor_flag_context, &cor_flag_controllers,
                       &cor_flag_namespaces, &cor_flag_shard, &cor_flag_leader_elect,
                       &cor_flag_lease_namespace, &cor_flag_lease_name, &cor_flag_lease_duration,
                       &cor_flag_renew_deadline, &cor_flag_retry_period, &cor_flag_probe_address,
                       &cor_flag_metrics_address, &cor_flag_webhook_address,
                       &cor_flag_webhook_service, &cor_flag_webhook_url, &cor_flag_tls_cert_file,
                       &cor_flag_tls_key_file, &log_format_flag, &log_level_flag),
    .examples = COR_EXAMPLES({"Run against the cluster that kubectl uses", ""},
                             {"Run against another, with a log for machines",
                              "--kubeconfig edge.yaml --context north --log-format json"},
                             {"Run one replica of the shard for one region",
                              "--selector region=north --leader-elect --leader-election-id north"}),
    .perform = run,
};
