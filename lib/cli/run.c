/* The `run` command: start-up, leadership, signals and shutdown. */
#include "base/log.h"
#include "cli/controller_flags.h"
#include "cli/daemon.h"
#include "cli/monitor.h"
#include "cli/options.h"
#include "external/dialer.h"

#include <signal.h>

enum {
    LINGER_MS = 5000,
};

struct daemon {
    /* What the command line asks for. */
    struct cor_manager_options options;
    struct cor_election election;
    struct cor_webhook_flags webhooks;

    struct cor_operator parts;
    enum cor_exit status;

    /*
     * A shutdown waits for two things, which run side by side. The manager finishes its writes, and
     * then the elector gives up the Lease. Meanwhile webhooks are still served, because a Service
     * goes on sending reviews to a pod for a moment after that pod has had its SIGTERM.
     */
    bool has_resigned;
    struct cor_timer linger;
};

static void on_won(void *arg)
{
    struct daemon *daemon = arg;
    cor_manager_lead(daemon->parts.manager);
    if (daemon->parts.webhook_server)
        cor_webhook_server_lead(daemon->parts.webhook_server);
}

static void on_lost(void *arg, const char *why)
{
    struct daemon *daemon = arg;
    if (!daemon->election.stands_by_on_loss) {
        cor_log_error("leadership lost; exiting", "error", why);
        daemon->status = COR_EXIT_FAILED;
        cor_loop_stop(daemon->parts.loop);
        return;
    }
    cor_log_warn("leadership lost; standing by", "error", why);
    cor_manager_stand_by(daemon->parts.manager);
    if (daemon->parts.webhook_server)
        cor_webhook_server_stand_by(daemon->parts.webhook_server);
}

static void exit_if_done(void *arg)
{
    struct daemon *daemon = arg;
    if (daemon->has_resigned && !cor_timer_is_running(&daemon->linger))
        cor_loop_stop(daemon->parts.loop);
}

static void on_resigned(void *arg)
{
    struct daemon *daemon = arg;
    daemon->has_resigned = true;
    exit_if_done(daemon);
}

static void on_stopped(void *arg)
{
    struct daemon *daemon = arg;
    if (daemon->parts.elector)
        cor_elector_resign(daemon->parts.elector, on_resigned);
    else
        on_resigned(daemon);
}

static void stop(struct daemon *daemon)
{
    if (!cor_manager_is_stopping(daemon->parts.manager))
        cor_manager_stop(daemon->parts.manager, on_stopped, daemon);
}

static void on_signal(void *arg, int number)
{
    struct daemon *daemon = arg;
    stop(daemon);
    if (daemon->parts.webhook_server && number == SIGTERM)
        cor_timer_start(&daemon->linger, LINGER_MS);
}

static void on_listener_failure(void *arg, const struct cor_error *err)
{
    struct daemon *daemon = arg;
    cor_log_error("a controller cannot listen; exiting", "error", err->message);
    daemon->status = COR_EXIT_FAILED;
    stop(daemon);
}

static void start_listeners(struct daemon *daemon)
{
    for (const struct cor_controller *const *each = daemon->options.controllers; *each; each++) {
        if ((*each)->listen)
            cor_channel_listen(
                cor_manager_channel(daemon->parts.manager, *each),
                (struct cor_channel_listener){(*each)->listen, on_listener_failure, daemon});
    }
}

/* Runs until the shutdown after a signal is complete, or a lost Lease makes us exit. */
static enum cor_exit run_loop(struct daemon *daemon)
{
    struct cor_loop *loop = daemon->parts.loop;
    cor_timer_init(&daemon->linger, loop, exit_if_done, daemon);
    start_listeners(daemon);
    cor_daemon_run(loop, on_signal, daemon);
    cor_timer_stop(&daemon->linger);
    return daemon->status;
}

static struct cor_webhook_server *webhook_server_new(const struct daemon *daemon,
                                                     const char *own_ns, struct cor_error *err)
{
    /* With --webhook-url we may be outside the cluster. There "default" is only what a kubeconfig
     * falls back on, and exempting it would turn the webhook off for much of a user's work. */
    const struct cor_webhook_flags *flags = &daemon->webhooks;
    bool has_own_ns = !flags->url || !cor_str_equal(own_ns, "default");

    struct cor_key service = {*flags->service_ns ? flags->service_ns : own_ns, flags->service_name};
    struct cor_webhook_server_options options = {
        .loop = daemon->parts.loop,
        .client = daemon->parts.client,
        .manager = daemon->parts.manager,
        .running = &daemon->options,
        .address = flags->address,
        .exempt_ns = has_own_ns ? own_ns : NULL,
        .cert_file = flags->cert_file,
        .key_file = flags->key_file,
        .client_config = {service, flags->url},
        .secret_ns = own_ns,
    };
    return cor_webhook_server_new(&options, err);
}

/* Owns the parts, which are freed in the reverse of the order in which they are made. */
static enum cor_exit serve(void *arg, struct cor_loop *loop,
                           const struct cor_invocation *invocation)
{
    struct daemon *daemon = arg;
    struct cor_error err;
    cor_auto(cor_connection) connection = cor_cluster_connection_new(loop, invocation->args, &err);
    if (!connection)
        return cor_daemon_fail(&err);

    const char *own_ns = cor_connection_namespace(connection);
    const char *server = cor_connection_server(connection);
    cor_log_info("starting", "version", invocation->program->version, "server", server);
    cor_auto(cor_client) client = cor_client_new(loop, cor_connection_transport(connection));

    cor_auto(cor_elector) elector = NULL;
    daemon->election.lease.ns = daemon->election.lease.ns ?: own_ns;
    if (daemon->options.is_standby &&
        !(elector = cor_elector_new(loop, client, &daemon->election, &err)))
        return cor_daemon_fail(&err);

    cor_auto(cor_dialer) dialer = cor_dialer_new(loop);
    daemon->options.external = cor_dialer_transport(dialer);
    cor_auto(cor_manager) manager = cor_manager_new(loop, client, &daemon->options);
    daemon->parts = (struct cor_operator){
        .version = invocation->program->version,
        .server = server,
        .loop = loop,
        .client = client,
        .manager = manager,
        .elector = elector,
    };

    cor_auto(cor_webhook_server) webhook_server = NULL;
    if (cor_webhook_server_is_needed(&daemon->options) &&
        !(webhook_server = webhook_server_new(daemon, own_ns, &err)))
        return cor_daemon_fail(&err);
    daemon->parts.webhook_server = webhook_server;

    cor_auto(cor_monitor) monitor = cor_monitor_new(invocation->args, &daemon->parts, &err);
    return monitor ? run_loop(daemon) : cor_daemon_fail(&err);
}

static enum cor_exit run(const struct cor_invocation *invocation)
{
    const struct cor_args *args = invocation->args;
    struct cor_error err;
    struct daemon daemon = {.election = {.on_won = on_won, .on_lost = on_lost, .arg = &daemon}};
    cor_auto(cor_scope) scope = cor_scope_new(args, &err);
    if (!scope || !cor_election_read(&daemon.election, args, &err) ||
        !cor_monitor_check(args, &err) || !cor_webhook_flags_read(&daemon.webhooks, args, &err))
        return cor_usage_error(invocation, &err);

    daemon.options = (struct cor_manager_options){
        .controllers = invocation->controllers,
        .settings = invocation->settings,
        .namespaces = scope->namespaces,
        .shard = scope->shard,
        .may_poll = true,
        .is_standby = cor_args_value(args, &cor_flag_leader_elect),
    };
    daemon.options.yields_often = cor_webhook_server_is_needed(&daemon.options);
    return cor_daemon_main(invocation, serve, &daemon);
}

const struct cor_command cor_command_run = {
    .name = "run",
    .summary = "Run the controllers against a cluster",
    .details =
        "Watches all namespaces and opens no port, unless told otherwise. On SIGTERM or SIGINT\n"
        "it waits up to 20 seconds for writes in flight and exits 0; a second signal ends it\n"
        "at once. Webhooks are served for 5 seconds after SIGTERM. A leader that loses its\n"
        "Lease exits 1, unless --leader-elect-on-loss has it stand by and campaign again.",
    .flags = COR_FLAGS(
        &cor_flag_kubeconfig, &cor_flag_context, &cor_flag_controllers, &cor_flag_namespaces,
        &cor_flag_shard, &cor_flag_leader_elect, &cor_flag_on_loss, &cor_flag_lease_namespace,
        &cor_flag_lease_name, &cor_flag_lease_duration, &cor_flag_renew_deadline,
        &cor_flag_retry_period, &cor_flag_probe_address, &cor_flag_metrics_address,
        &cor_flag_webhook_address, &cor_flag_webhook_service, &cor_flag_webhook_url,
        &cor_flag_tls_cert_file, &cor_flag_tls_key_file, &cor_flag_log_format, &cor_flag_log_level),
    .examples = COR_EXAMPLES({"Run against the cluster that kubectl uses", ""},
                             {"Run against another, with a log for machines",
                              "--kubeconfig edge.yaml --context north --log-format json"},
                             {"Run one replica of the shard for one region",
                              "--selector region=north --leader-elect --leader-election-id north"}),
    .perform = run,
};
