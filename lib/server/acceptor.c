#include "server/acceptor.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

enum {
    ACCEPTS_PER_TURN = 32,
    PAUSE_MS = 100,
};

struct cor_acceptor {
    uv_poll_t poll;
    int listener;
    struct cor_timer pause;
    void (*on_accept)(void *arg, int socket);
    void *arg;
};

/*
 * If accept() lacks a descriptor or memory, the connection stays queued and the listener readable.
 * So after a failure we pause, where trying again at once would keep the processor busy.
 */
static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    struct cor_acceptor *acceptor = poll->data;
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        int socket = accept4(acceptor->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket >= 0) {
            acceptor->on_accept(acceptor->arg, socket);
            continue;
        }
        if (errno != EAGAIN) {
            uv_poll_stop(poll);
            cor_timer_start(&acceptor->pause, PAUSE_MS);
        }
        return;
    }
}

static void start_polling(void *arg)
{
    struct cor_acceptor *acceptor = arg;
    uv_poll_start(&acceptor->poll, UV_READABLE, on_readable);
}

struct cor_acceptor *cor_acceptor_new(struct cor_loop *loop, int listener,
                                      void (*on_accept)(void *arg, int socket), void *arg)
{
    struct cor_acceptor *acceptor = cor_alloc(sizeof *acceptor);
    *acceptor = (struct cor_acceptor){
        .poll.data = acceptor,
        .listener = listener,
        .on_accept = on_accept,
        .arg = arg,
    };
    cor_timer_init(&acceptor->pause, loop, start_polling, acceptor);
    uv_poll_init_socket(cor_loop_uv(loop), &acceptor->poll, listener);
    start_polling(acceptor);
    return acceptor;
}

static void on_closed(uv_handle_t *poll)
{
    free(poll->data);
}

void cor_acceptor_free(struct cor_acceptor *acceptor)
{
    if (!acceptor)
        return;
    cor_timer_stop(&acceptor->pause);
    uv_close((uv_handle_t *)&acceptor->poll, on_closed);
    close(acceptor->listener);
}
