#include "cluster.h"
#include "command.h"
#include "election.h"
#include "monitor.h"
#include "scope.h"
#include "selection.h"

#include "base/log.h"
#include "runtime/runtime.h"

#include <signal.h>
#include <unistd.h>
#include <uv.h>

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

static const int stop_signals[] = {SIGTERM, SIGINT};

struct daemon {
    struct cor_loop *loop;
    struct cor_runtime *runtime;
    struct cor_elector *elector; /* or NULL */
    uv_signal_t signals[COR_COUNT(stop_signals)];
    bool is_stopping;
    enum cor_exit status;
};

static void on_won(void *arg)
{
    struct daemon *daemon = arg;
    cor_runtime_lead(daemon->runtime);
}

/* Starting over is the one way to be sure that nothing planned as the leader is left. */
static void on_lost(void *arg, const char *why)
{
    struct daemon *daemon = arg;
    cor_log_error("leadership lost; exiting", "error", why);
    daemon->status = COR_EXIT_FAILED;
    cor_loop_stop(daemon->loop);
}

static void on_resigned(void *arg)
{
    struct daemon *daemon = arg;
    cor_loop_stop(daemon->loop);
}

static void on_stopped(void *arg)
{
    struct daemon *daemon = arg;
    if (daemon->elector)
        cor_elector_resign(daemon->elector, on_resigned);
    else
        cor_loop_stop(daemon->loop);
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct daemon *daemon = handle->data;
    if (daemon->is_stopping)
        _exit(128 + number);

    daemon->is_stopping = true;
    cor_log_info("stopping", "signal", number == SIGINT ? "SIGINT" : "SIGTERM");
    cor_runtime_stop(daemon->runtime, on_stopped, daemon);
}

static void run_until_signalled(struct daemon *daemon)
{
    for (size_t i = 0; i < COR_COUNT(stop_signals); i++) {
        uv_signal_init(cor_loop_uv(daemon->loop), &daemon->signals[i]);
        daemon->signals[i].data = daemon;
        uv_signal_start(&daemon->signals[i], on_signal, stop_signals[i]);
    }
    cor_loop_run(daemon->loop);
    for (size_t i = 0; i < COR_COUNT(stop_signals); i++)
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
}

static enum cor_exit fail_to_start(const struct cor_error *err)
{
    cor_log_error("cannot start", "error", err->message);
    return COR_EXIT_FAILED;
}

/* Completes `election` with what the flags leave open. */
static struct cor_elector *elector_new(struct daemon *daemon, struct cor_client *client,
                                       struct cor_election election, const char *own_namespace,
                                       struct cor_error *err)
{
    election.lease.ns = election.lease.ns ?: own_namespace;
    election.on_won = on_won;
    election.on_lost = on_lost;
    election.arg = daemon;
    return cor_elector_new(daemon->loop, client, &election, err);
}

static enum cor_exit serve(struct daemon *daemon, const struct cor_invocation *invocation,
                           const struct cor_runtime_options *options,
                           const struct cor_election *election)
{
    struct cor_error err;
    cor_auto(cor_connection) connection =
        cor_cluster_connection_new(daemon->loop, invocation->args, &err);
    if (!connection)
        return fail_to_start(&err);
    cor_log_info("starting", "version", invocation->program->version, "server",
                 cor_connection_server(connection));

    cor_auto(cor_client) client =
        cor_client_new(daemon->loop, cor_connection_transport(connection));
    cor_auto(cor_elector) elector =
        options->is_standby
            ? elector_new(daemon, client, *election, cor_connection_namespace(connection), &err)
            : NULL;
    if (options->is_standby && !elector)
        return fail_to_start(&err);

    cor_auto(cor_runtime) runtime = cor_runtime_new(daemon->loop, client, options);
    struct cor_monitored monitored = {
        .version = invocation->program->version,
        .server = cor_connection_server(connection),
        .loop = daemon->loop,
        .client = client,
        .runtime = runtime,
        .elector = elector,
    };
    cor_auto(cor_monitor) monitor = cor_monitor_new(invocation->args, &monitored, &err);
    if (!monitor)
        return fail_to_start(&err);

    daemon->elector = elector;
    daemon->runtime = runtime;
    run_until_signalled(daemon);
    return daemon->status;
}

static enum cor_exit run(const struct cor_invocation *invocation)
{
    const struct cor_args *args = invocation->args;
    struct cor_error err;
    struct cor_election election = {0};
    cor_auto(cor_scope) scope = cor_scope_new(args, &err);
    if (!scope || !cor_election_read(&election, args, &err) || !cor_monitor_check(args, &err))
        return cor_usage_error(invocation, &err);

    struct cor_runtime_options options = {
        .controllers = invocation->controllers,
        .settings = invocation->settings,
        .namespaces = scope->namespaces,
        .shard = scope->shard,
        .may_poll = true,
        .is_standby = cor_args_value(args, &cor_flag_leader_elect),
    };
    cor_log_configure((enum cor_log_level)cor_args_choice(args, &log_level_flag),
                      (enum cor_log_format)cor_args_choice(args, &log_format_flag));
    signal(SIGPIPE, SIG_IGN);

    /* The signal handles must outlive the loop, which finishes closing them. */
    struct daemon daemon = {.loop = cor_loop_new()};
    enum cor_exit status = serve(&daemon, invocation, &options, &election);
    cor_loop_free(daemon.loop);
    return status;
}

const struct cor_command cor_command_run = {
    .name = "run",
    .summary = "Run the controllers against a cluster",
    .details =
        "Watches all namespaces and opens no port, unless told otherwise. On SIGTERM or SIGINT\n"
        "it waits up to 20 seconds for writes in flight and exits 0; a second signal ends it\n"
        "at once. A leader that loses its Lease exits 1.",
    .flags = COR_FLAGS(&cor_flag_kubeconfig, &cor_flag_context, &cor_flag_controllers,
                       &cor_flag_namespaces, &cor_flag_shard, &cor_flag_leader_elect,
                       &cor_flag_lease_namespace, &cor_flag_lease_name, &cor_flag_lease_duration,
                       &cor_flag_renew_deadline, &cor_flag_retry_period, &cor_flag_probe_address,
                       &cor_flag_metrics_address, &log_format_flag, &log_level_flag),
    .examples = COR_EXAMPLES({"Run against the cluster that kubectl uses", ""},
                             {"Run against another, with a log for machines",
                              "--kubeconfig edge.yaml --context north --log-format json"},
                             {"Run one replica of the shard for one region",
                              "--selector region=north --leader-elect --leader-election-id north"}),
    .perform = run,
};
