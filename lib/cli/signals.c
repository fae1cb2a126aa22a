#include "cli/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

struct cor_signal_listener {
    uv_async_t wakeup;
    atomic_int number;
    void (*on_signal)(void *arg, int number);
    void *arg;
};

/* The first signal sets this to NULL. The second then finds no listener, and ends the process. */
static struct cor_signal_listener *_Atomic waiting;

static void handle_signal(int number)
{
    struct cor_signal_listener *listener = atomic_exchange(&waiting, NULL);
    if (!listener)
        _exit(128 + number);

    int saved_errno = errno;
    listener->number = number;
    uv_async_send(&listener->wakeup); /* the one call of libuv that a handler may make */
    errno = saved_errno;
}

void cor_signals_catch(void)
{
    struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
}

static void on_wakeup(uv_async_t *wakeup)
{
    const struct cor_signal_listener *listener = wakeup->data;
    listener->on_signal(listener->arg, listener->number);
}

struct cor_signal_listener *
cor_signal_listener_new(struct cor_loop *loop, void (*on_signal)(void *arg, int number), void *arg)
{
    struct cor_signal_listener *listener = cor_alloc(sizeof *listener);
    listener->on_signal = on_signal;
    listener->arg = arg;
    listener->wakeup.data = listener;
    uv_async_init(cor_loop_uv(loop), &listener->wakeup, on_wakeup);
    waiting = listener;
    return listener;
}

static void on_closed(uv_handle_t *wakeup)
{
    free(wakeup->data);
}

void cor_signal_listener_free(struct cor_signal_listener *listener)
{
    waiting = NULL;
    uv_close((uv_handle_t *)&listener->wakeup, on_closed);
}
