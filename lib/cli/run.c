#include "base/log.h"
#include "cli/command.h"
#include "cli/controller_flags.h"
#include "cli/daemon.h"
#include "cli/options.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

enum {
    LINGER_MS = 5000, /* for a Service to stop sending reviews to a pod that is being deleted */
};

static const int stop_signals[] = {SIGTERM, SIGINT};

struct cor_daemon {
    struct cor_loop *loop;
    struct cor_daemon_parts parts;
    uv_signal_t signals[COR_COUNT(stop_signals)];
    enum cor_exit status;

    /* A shutdown has two strands, and neither waits for the other. */
    bool has_withdrawn; /* our writes have ended, and the Lease is given up */
    struct cor_timer linger;
};

static void on_won(void *arg)
{
    struct cor_daemon *daemon = arg;
    cor_manager_lead(daemon->parts.manager);
    if (daemon->parts.webhook_server)
        cor_webhook_server_lead(daemon->parts.webhook_server);
}

/* Starting over is the one way to be sure that nothing planned as the leader is left. */
static void on_lost(void *arg, const char *why)
{
    struct cor_daemon *daemon = arg;
    cor_log_error("leadership lost; exiting", "error", why);
    daemon->status = COR_EXIT_FAILED;
    cor_loop_stop(daemon->loop);
}

static void exit_if_done(void *arg)
{
    struct cor_daemon *daemon = arg;
    if (daemon->has_withdrawn && !cor_timer_is_running(&daemon->linger))
        cor_loop_stop(daemon->loop);
}

static void on_withdrawn(void *arg)
{
    struct cor_daemon *daemon = arg;
    daemon->has_withdrawn = true;
    exit_if_done(daemon);
}

static void on_stopped(void *arg)
{
    struct cor_daemon *daemon = arg;
    if (daemon->parts.elector)
        cor_elector_resign(daemon->parts.elector, on_withdrawn);
    else
        on_withdrawn(daemon);
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct cor_daemon *daemon = handle->data;
    if (cor_manager_is_stopping(daemon->parts.manager))
        _exit(128 + number);

    cor_log_info("stopping", "signal", number == SIGINT ? "SIGINT" : "SIGTERM");
    cor_manager_stop(daemon->parts.manager, on_stopped, daemon);
    if (daemon->parts.webhook_server && number == SIGTERM)
        cor_timer_start(&daemon->linger, LINGER_MS);
}

struct cor_daemon *cor_daemon_new(void)
{
    struct cor_daemon *daemon = cor_alloc(sizeof *daemon);
    daemon->loop = cor_loop_new();
    cor_timer_init(&daemon->linger, daemon->loop, exit_if_done, daemon);
    signal(SIGPIPE, SIG_IGN);
    return daemon;
}

void cor_daemon_free(struct cor_daemon *daemon)
{
    if (!daemon)
        return;
    cor_timer_stop(&daemon->linger);
    cor_loop_free(daemon->loop); /* which finishes closing the signal handles */
    free(daemon);
}

struct cor_loop *cor_daemon_loop(struct cor_daemon *daemon)
{
    return daemon->loop;
}

void cor_daemon_follow(struct cor_daemon *daemon, struct cor_election *election)
{
    election->on_won = on_won;
    election->on_lost = on_lost;
    election->arg = daemon;
}

enum cor_exit cor_daemon_run(struct cor_daemon *daemon, struct cor_daemon_parts parts)
{
    daemon->parts = parts;
    for (size_t i = 0; i < COR_COUNT(stop_signals); i++) {
        uv_signal_init(cor_loop_uv(daemon->loop), &daemon->signals[i]);
        daemon->signals[i].data = daemon;
        uv_signal_start(&daemon->signals[i], on_signal, stop_signals[i]);
    }
    cor_loop_run(daemon->loop);
    for (size_t i = 0; i < COR_COUNT(stop_signals); i++)
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
    return daemon->status;
}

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

static struct cor_webhook_server *webhook_server_new(const struct cor_monitored *parts,
                                                     const struct orders *orders,
                                                     const char *own_ns, struct cor_error *err)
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
        .client_config.service = {*flags->service_ns ? flags->service_ns : own_ns,
                                  flags->service_name},
        .client_config.url = flags->url,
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
        !(webhook_server = webhook_server_new(&parts, orders, own_ns, &err)))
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
