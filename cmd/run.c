#include "cluster.h"
#include "command.h"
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
    uv_signal_t signals[COR_COUNT(stop_signals)];
    bool is_stopping;
};

static void on_stopped(void *loop)
{
    cor_loop_stop(loop);
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct daemon *daemon = handle->data;
    if (daemon->is_stopping)
        _exit(128 + number);

    daemon->is_stopping = true;
    cor_log_info("stopping", "signal", number == SIGINT ? "SIGINT" : "SIGTERM");
    cor_runtime_stop(daemon->runtime, on_stopped, daemon->loop);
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

static enum cor_exit serve(struct daemon *daemon, const struct cor_invocation *invocation)
{
    struct cor_error err;
    cor_auto(cor_connection) connection =
        cor_cluster_connection_new(daemon->loop, invocation->args, &err);
    if (!connection) {
        cor_log_error("cannot start", "error", err.message);
        return COR_EXIT_FAILED;
    }
    cor_log_info("starting", "version", invocation->program->version, "server",
                 cor_connection_server(connection));

    struct cor_runtime_options options = {
        .controllers = invocation->controllers,
        .settings = invocation->settings,
    };
    cor_auto(cor_client) client =
        cor_client_new(daemon->loop, cor_connection_transport(connection));
    cor_auto(cor_runtime) runtime = cor_runtime_new(daemon->loop, client, &options);
    daemon->runtime = runtime;
    run_until_signalled(daemon);
    return COR_EXIT_OK;
}

static enum cor_exit run(const struct cor_invocation *invocation)
{
    cor_log_configure((enum cor_log_level)cor_args_choice(invocation->args, &log_level_flag),
                      (enum cor_log_format)cor_args_choice(invocation->args, &log_format_flag));
    signal(SIGPIPE, SIG_IGN);

    /* The signal handles must outlive the loop, which finishes closing them. */
    struct daemon daemon = {.loop = cor_loop_new()};
    enum cor_exit status = serve(&daemon, invocation);
    cor_loop_free(daemon.loop);
    return status;
}

const struct cor_command cor_command_run = {
    .name = "run",
    .summary = "Run the controllers against a cluster",
    .details = "Watches all namespaces and opens no port. On SIGTERM or SIGINT it waits up to 20\n"
               "seconds for writes in flight and exits 0; a second signal ends it at once.",
    .flags = COR_FLAGS(&cor_flag_kubeconfig, &cor_flag_context, &cor_flag_controllers,
                       &log_format_flag, &log_level_flag),
    .examples = COR_EXAMPLES({"Run against the cluster that kubectl uses", ""},
                             {"Run against another, with a log for machines",
                              "--kubeconfig edge.yaml --context north --log-format json"}),
    .perform = run,
};
