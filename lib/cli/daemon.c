#include "cli/daemon.h"

#include "base/heap.h"
#include "base/log.h"
#include "cli/signals.h"

#include <signal.h>

/* The choices of these two are in the order of the log's enums. */
const struct cor_flag cor_flag_log_format = {
    .name = "--log-format",
    .choices = COR_STRINGS("text", "json"),
    .fallback = "text",
    .help = "The format of the log, which goes to stderr",
};

const struct cor_flag cor_flag_log_level = {
    .name = "--log-level",
    .choices = COR_STRINGS("debug", "info", "warn", "error"),
    .fallback = "info",
    .help = "The lowest level to log",
};

enum cor_exit cor_daemon_main(const struct cor_invocation *invocation, cor_serve_fn *serve,
                              void *arg)
{
    const struct cor_args *args = invocation->args;
    cor_log_configure((enum cor_log_level)cor_args_choice(args, &cor_flag_log_level),
                      (enum cor_log_format)cor_args_choice(args, &cor_flag_log_format));
    signal(SIGPIPE, SIG_IGN);
    cor_signals_catch();

    cor_auto(cor_loop) loop = cor_loop_new();
    cor_log_attach(loop);
    enum cor_exit status = serve(arg, loop, invocation);
    cor_log_detach();
    return status;
}

struct handler {
    void (*on_signal)(void *arg, int number);
    void *arg;
};

static void log_and_handle(void *arg, int number)
{
    const struct handler *handler = arg;
    cor_log_info("stopping", "signal", number == SIGINT ? "SIGINT" : "SIGTERM");
    handler->on_signal(handler->arg, number);
}

void cor_daemon_run(struct cor_loop *loop, void (*on_signal)(void *arg, int number), void *arg)
{
    struct handler handler = {on_signal, arg};
    struct cor_signal_listener *listener = cor_signal_listener_new(loop, log_and_handle, &handler);
    cor_heap_pool_json();
    cor_loop_run(loop);
    cor_signal_listener_free(listener);
}

enum cor_exit cor_daemon_fail(const struct cor_error *err)
{
    cor_log_error("cannot start", "error", err->message);
    return COR_EXIT_FAILED;
}
