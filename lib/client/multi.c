/*
 * libcurl's sockets and timer on the event loop, and the pacing of busy watches. No other file
 * knows about pacing.
 *
 * Why pace: to wake up for a single watch event costs more CPU than the event itself. The
 * processor's caches are cold by then, and libcurl visits every transfer on the connection at each
 * read. So while events come in a steady stream, we let them gather in the socket for PACE_MS and
 * read them together. In the churn benchmark of docs/reference/performance.md, an event costs less
 * CPU than it costs kube-rs with pacing, and a quarter more without.
 *
 * Only the built-in kinds that kubelets and controllers keep rewriting are paced, and their watches
 * have a connection to themselves. So a user's edit to a custom resource is read at once, however
 * busy the cluster's pods are.
 */
#include "client/multi.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <uv.h>

enum {
    PACE_MS = 20,
    BURST_READS = 50, /* this many reads are not paced, so that one change is never held up */
};

/* Defined by its number, since we may run with a newer libcurl than we were built with. */
#if !CURL_AT_LEAST_VERSION(8, 20, 0)
#define CURLMOPT_QUICK_EXIT ((CURLMoption)(CURLOPTTYPE_LONG + 21))
#endif

static const char *const *const paced_resources =
    COR_STRINGS("pods", "nodes", "events", "leases", "endpoints", "endpointslices", "deployments",
                "replicasets", "statefulsets", "daemonsets", "controllerrevisions", "jobs");

enum request_class {
    ORDINARY,
    WATCHES,
    PACED_WATCHES,
    URGENT,
    PROXIED,
};

/* One of libcurl's sockets. */
struct watcher {
    uv_poll_t poll;
    struct cor_multi *multi;
    curl_socket_t socket;
    int events; /* that libcurl waits for */

    /* A token bucket: each read takes a token, and one comes back every PACE_MS. */
    uint64_t tokens_taken;
    uint64_t last_read_ms;
    struct cor_timer pause;
};

/*
 * `target` is a watch's, such as "/api/v1/pods?watch=true". A watch of one name is never busy, and
 * a connection for it alone would need probes of its own.
 */
static bool is_paced(const char *target)
{
    if (strstr(target, "fieldSelector=metadata.name%3D"))
        return false;
    cor_auto_free char *path = cor_format("%.*s", (int)strcspn(target, "?"), target);
    return cor_is_among(strrchr(path, '/') + 1, paced_resources);
}

static int class_of(const struct cor_request *request)
{
    if (request->is_watch)
        return is_paced(request->target) ? PACED_WATCHES : WATCHES;
    if (request->is_urgent)
        return URGENT;
    return request->is_proxied ? PROXIED : ORDINARY;
}

bool cor_multi_accepts(const struct cor_multi *multi, const struct cor_request *request)
{
    return multi->request_class == class_of(request);
}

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

/* Counts a read. If that empties the bucket, the socket is left alone for PACE_MS. */
static void pace(struct watcher *watcher)
{
    uint64_t now_ms = cor_loop_now_ms(watcher->multi->loop);
    uint64_t returned = now_ms / PACE_MS - watcher->last_read_ms / PACE_MS;
    watcher->last_read_ms = now_ms;
    watcher->tokens_taken -= MIN(returned, watcher->tokens_taken);
    if (watcher->tokens_taken < BURST_READS)
        watcher->tokens_taken++;

    if (watcher->tokens_taken == BURST_READS) {
        uv_poll_stop(&watcher->poll);
        cor_timer_start(&watcher->pause, PACE_MS);
    }
}

static void on_poll(uv_poll_t *poll, int status, int ready)
{
    struct watcher *watcher = poll->data;
    int events =
        (ready & UV_READABLE ? CURL_CSELECT_IN : 0) | (ready & UV_WRITABLE ? CURL_CSELECT_OUT : 0);

    /* libuv hides the cause of an error, which libcurl learns by reading. */
    act(watcher->multi, watcher->socket, status < 0 ? CURL_CSELECT_ERR | CURL_CSELECT_IN : events);

    /* libcurl may just have closed the socket, or have something to send, which must not wait. */
    if (watcher->multi->request_class == PACED_WATCHES && watcher->events == UV_READABLE)
        pace(watcher);
}

static bool start_polling(struct watcher *watcher)
{
    cor_timer_stop(&watcher->pause);
    return uv_poll_start(&watcher->poll, watcher->events, on_poll) == 0;
}

static void end_pause(void *watcher)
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
    cor_timer_stop(&watcher->pause);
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
    cor_timer_init(&watcher->pause, multi->loop, end_pause, watcher);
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
                    const struct cor_request *request,
                    void (*on_finished)(CURL *easy, CURLcode result))
{
    multi->handle = curl_multi_init();
    multi->loop = loop;
    multi->request_class = class_of(request);
    multi->on_finished = on_finished;
    cor_timer_init(&multi->timer, loop, on_timer, multi);
    curl_multi_setopt(multi->handle, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(multi->handle, CURLMOPT_SOCKETDATA, multi);
    curl_multi_setopt(multi->handle, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(multi->handle, CURLMOPT_TIMERDATA, &multi->timer);

    /*
     * From libcurl 8.20 the multi owns the threads that resolve names, and without this its cleanup
     * would wait for them. An older libcurl refuses the option, and has CURLOPT_QUICK_EXIT instead.
     */
    curl_multi_setopt(multi->handle, CURLMOPT_QUICK_EXIT, 1L);
}

void cor_multi_release(struct cor_multi *multi)
{
    curl_multi_cleanup(multi->handle);
    cor_timer_stop(&multi->timer);
}
