#include "cli/daemon.h"

#include "base/log.h"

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
