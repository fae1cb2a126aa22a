#include "client/multi.h"

#include "base/pacer.h"

#include <stdlib.h>
#include <uv.h>

struct watcher {
    uv_poll_t poll;
    struct cor_multi *multi;
    curl_socket_t socket;
    int events; /* that libcurl waits for */
    struct cor_pacer pacer;
    struct cor_timer rest;
};

static void act(struct cor_multi *multi, curl_socket_t socket, int events)
{
    int count;
    curl_multi_socket_action(multi->handle, socket, events, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(multi->handle, &count));) {
        if (message->msg == CURLMSG_DONE)
            multi->on_finished(message->easy_handle, message->data.result);
    }
}

static void on_timer(void *arg)
{
    act(arg, CURL_SOCKET_TIMEOUT, 0);
}

/*
 * Waking up with cold caches costs more than a message does, and libcurl then visits every transfer
 * on the connection. So a steady stream is left to gather in the socket for a while.
 */
static void rest_if_busy(struct watcher *watcher)
{
    uint64_t pace_ms = watcher->multi->pace_ms;
    if (cor_pacer_tick(&watcher->pacer, cor_loop_now_ms(watcher->multi->loop), pace_ms)) {
        uv_poll_stop(&watcher->poll);
        cor_timer_start(&watcher->rest, pace_ms);
    }
}

static void on_poll(uv_poll_t *poll, int status, int ready)
{
    struct watcher *watcher = poll->data;
    int events =
        (ready & UV_READABLE ? CURL_CSELECT_IN : 0) | (ready & UV_WRITABLE ? CURL_CSELECT_OUT : 0);

    /* libuv hides the cause of an error, which libcurl learns by reading. */
    act(watcher->multi, watcher->socket, status < 0 ? CURL_CSELECT_ERR | CURL_CSELECT_IN : events);

    if (watcher->events == UV_READABLE)
        rest_if_busy(watcher);
}

static bool start_polling(struct watcher *watcher)
{
    cor_timer_stop(&watcher->rest);
    return uv_poll_start(&watcher->poll, watcher->events, on_poll) == 0;
}

static void end_rest(void *watcher)
{
    start_polling(watcher);
}

static void watcher_free(uv_handle_t *poll)
{
    free(poll->data);
}

static void watcher_close(struct watcher *watcher)
{
    watcher->events = 0;
    cor_timer_stop(&watcher->rest);
    uv_close((uv_handle_t *)&watcher->poll, watcher_free);
}

static struct watcher *watcher_new(struct cor_multi *multi, curl_socket_t socket)
{
    struct watcher *watcher = cor_alloc(sizeof *watcher);
    *watcher = (struct watcher){.poll.data = watcher, .multi = multi, .socket = socket};
    if (uv_poll_init_socket(cor_loop_uv(multi->loop), &watcher->poll, socket) != 0) {
        free(watcher);
        return NULL;
    }
    cor_timer_init(&watcher->rest, multi->loop, end_rest, watcher);
    curl_multi_assign(multi->handle, socket, watcher);
    return watcher;
}

static int watch_socket(CURL *easy, curl_socket_t socket, int wanted, void *multi, void *assigned)
{
    (void)easy;
    struct watcher *watcher = assigned;
    if (wanted == CURL_POLL_REMOVE) {
        if (watcher)
            watcher_close(watcher);
        return 0;
    }
    watcher = watcher ?: watcher_new(multi, socket);
    if (!watcher)
        return -1;
    watcher->events =
        (wanted & CURL_POLL_IN ? UV_READABLE : 0) | (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0);
    return start_polling(watcher) ? 0 : -1;
}

static int set_timer(CURLM *handle, long delay_ms, void *timer)
{
    (void)handle;
    if (delay_ms < 0)
        cor_timer_stop(timer);
    else
        cor_timer_start(timer, (uint64_t)delay_ms);
    return 0;
}

void cor_multi_init(struct cor_multi *multi, struct cor_loop *loop,
                    void (*on_finished)(CURL *easy, CURLcode result))
{
    *multi =
        (struct cor_multi){.handle = curl_multi_init(), .loop = loop, .on_finished = on_finished};
    cor_timer_init(&multi->timer, loop, on_timer, multi);
    curl_multi_setopt(multi->handle, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(multi->handle, CURLMOPT_SOCKETDATA, multi);
    curl_multi_setopt(multi->handle, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(multi->handle, CURLMOPT_TIMERDATA, &multi->timer);
}

void cor_multi_release(struct cor_multi *multi)
{
    curl_multi_cleanup(multi->handle);
    cor_timer_stop(&multi->timer);
}
