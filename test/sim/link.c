#include "link.h"

#include "base/log.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    LATENCY_MS = 20,
    LONG_DELAY_MS = 5000,
    SILENCE_MS = 45000, /* until the real transport gives a connection up */
};

struct flight {
    struct cor_link node;
    struct link *link;
    struct cor_request request; /* without `on_done` once it is a stray */
    char *target;
    char *body;
    struct cor_timer timer;

    enum {
        OUTBOUND,
        AT_SERVER,
        INBOUND,
    } phase;
    struct cor_transfer *transfer;
    struct cor_buf held; /* of the body */
    int status;          /* 0 if the connection broke */
    uint64_t version;    /* of the link's storage, when the request arrived */
};

static uint64_t roll(const struct flight *flight, uint64_t bound)
{
    return dice_roll(&flight->link->faults->dice, bound);
}

static bool strikes(const struct flight *flight, enum fault fault)
{
    bool does = fault_strikes(flight->link->faults, fault);
    if (does)
        cor_log_info(fault_names[fault], "method", flight->request.method, "target",
                     flight->target);
    return does;
}

static bool is_write(const struct flight *flight)
{
    return strcmp(flight->request.method, "GET") != 0 && !strstr(flight->target, "/events");
}

static void leave_server(struct flight *flight)
{
    if (flight->transfer)
        flight->link->server->cancel(flight->link->server, cor_take(&flight->transfer));
}

static void flight_free(struct flight *flight)
{
    leave_server(flight);
    flight->link->strays -= !flight->request.on_done;
    cor_dlist_remove(&flight->link->flights, &flight->node);
    cor_timer_stop(&flight->timer);
    cor_buf_release(&flight->held);
    free(flight->target);
    free(flight->body);
    free(flight);
}

/* The same for the lists and watches of one informer. NULL for what no informer waits on. */
static char *collection_new(const struct flight *flight)
{
    const char *target = flight->target;
    const char *end = strstr(target, "watch=") ?: strstr(target, "limit=");
    bool is_look_up = !flight->request.is_watch && strstr(target, "fieldSelector=metadata.name");
    if (end && !is_look_up)
        return cor_format("%.*s", (int)(end - target), target);
    return cor_is_among(target, COR_STRINGS("/api", "/apis")) ? cor_str_copy(target) : NULL;
}

/* While an informer makes such short watches, its controllers wait. */
static bool is_catching_up(const struct flight *flight)
{
    return cor_ends_with(flight->target, "&timeoutSeconds=1");
}

static void note_health(const struct flight *flight, bool is_broken)
{
    cor_auto_free char *collection = collection_new(flight);
    if (collection)
        cor_put(flight->link->broken, is_broken ? cor_bool_new(true) : NULL, collection);
}

/* Ends it with `status` and no body, in place of whatever the server says. */
static void spoil(struct flight *flight, int status, uint64_t delay_ms)
{
    leave_server(flight);
    note_health(flight, true);
    cor_buf_truncate(&flight->held, 0);
    flight->phase = INBOUND;
    flight->status = status;
    cor_timer_start(&flight->timer, delay_ms);
}

static void take_turn(void *arg);

static struct flight *flight_new(struct link *link, const struct cor_request *request)
{
    struct flight *flight = cor_alloc(sizeof *flight);
    *flight = (struct flight){.link = link, .request = *request};
    flight->request.target = flight->target = cor_str_copy(request->target);
    flight->request.body = flight->body = cor_str_copy(request->body);
    cor_timer_init(&flight->timer, link->loop, take_turn, flight);
    cor_dlist_append(&link->flights, &flight->node);
    return flight;
}

static void add_stray(const struct flight *flight)
{
    struct flight *stray = flight_new(flight->link, &flight->request);
    stray->request.on_done = NULL;
    stray->link->strays++;
    cor_timer_start(&stray->timer, roll(flight, LONG_DELAY_MS));
}

/* The strays are chosen here, since a process that is freed cancels its requests in any order. */
static void crash(struct link *link)
{
    link->is_down = true;
    for (struct cor_link *node = link->flights.first; node; node = node->next) {
        const struct flight *flight = cor_container_of(node, struct flight, node);
        if (flight->request.on_done && flight->phase == OUTBOUND && is_write(flight) &&
            strikes(flight, FAULT_LATE_WRITE))
            add_stray(flight);
    }
}

static bool on_data(void *arg, const char *data, size_t len)
{
    struct flight *flight = arg;
    cor_buf_add(&flight->held, data, len);
    if (flight->request.is_watch && !cor_timer_is_running(&flight->timer))
        cor_timer_start(
            &flight->timer,
            roll(flight, strikes(flight, FAULT_DELAYED_WATCH) ? LONG_DELAY_MS : LATENCY_MS));
    return true;
}

static void on_done(void *arg, const struct cor_response *response)
{
    struct flight *flight = arg;
    struct link *link = flight->link;
    bool has_written = is_write(flight) && response->status / 100 == 2;
    if (has_written && link->storage && cor_storage_version(link->storage) == flight->version) {
        has_written = false;
        link->idle_writes++;
    }
    flight->transfer = NULL;
    link->writes += has_written;
    if (has_written)
        cor_log_info("written", "target", flight->target, "body", flight->body ?: "");
    if (!flight->request.on_done) {
        link->stragglers += has_written;
        flight_free(flight);
        return;
    }

    flight->phase = INBOUND;
    flight->status = response->error.code == COR_OK ? response->status : 0;
    cor_buf_add(&flight->held, response->body, response->body_len);
    bool is_slow = flight->request.on_data && strikes(flight, FAULT_SLOW_LIST);
    cor_timer_start(&flight->timer, roll(flight, is_slow ? LONG_DELAY_MS : LATENCY_MS));

    /* A dry run stores nothing, so a process that crashed after each would never get past one. */
    bool is_dry_run = has_written && strstr(flight->target, "dryRun=");
    if (has_written && !is_dry_run && strikes(flight, FAULT_CRASH))
        crash(link);
    else if (has_written && strikes(flight, FAULT_LOST_REPLY))
        spoil(flight, roll(flight, 2) ? 500 : 0, roll(flight, LATENCY_MS));
}

static void arrive(struct flight *flight)
{
    static const int refusals[] = {403, 429, 503};
    if (flight->request.on_done && flight->link->is_cut) {
        spoil(flight, flight->link->cut_status, 0);
        return;
    }
    if (flight->request.on_done && strikes(flight, FAULT_REFUSAL)) {
        spoil(flight, refusals[roll(flight, COR_COUNT(refusals))], 0);
        flight->link->forbidden += flight->status == 403 && !flight->request.on_data;
        return;
    }
    if (flight->request.on_done && is_write(flight) && strikes(flight, FAULT_LATE_WRITE)) {
        add_stray(flight);
        spoil(flight, 0, 0);
        return;
    }
    if (flight->request.is_watch || !flight->request.on_data)
        note_health(flight, is_catching_up(flight));

    struct cor_request onward = flight->request;
    onward.on_data = onward.on_data ? on_data : NULL;
    onward.on_done = on_done;
    onward.arg = flight;
    flight->phase = AT_SERVER;
    flight->version = flight->link->storage ? cor_storage_version(flight->link->storage) : 0;
    flight->transfer = flight->link->server->start(flight->link->server, &onward);
}

static bool hand_over(struct flight *flight, size_t len)
{
    bool is_taken =
        len == 0 || flight->request.on_data(flight->request.arg, flight->held.data, len);
    cor_buf_truncate(&flight->held, 0);
    return is_taken;
}

static void deliver_events(struct flight *flight)
{
    if (strikes(flight, FAULT_EXPIRED_WATCH)) {
        spoil(flight, 410, roll(flight, LONG_DELAY_MS / 10));
    } else if (strikes(flight, FAULT_CUT_WATCH)) {
        hand_over(flight, roll(flight, flight->held.len + 1));
        spoil(flight, 0, roll(flight, 4) ? 0 : SILENCE_MS);
    } else if (!hand_over(flight, flight->held.len)) {
        spoil(flight, 0, 0);
    }
}

static void deliver_reply(struct flight *flight)
{
    struct cor_request request = flight->request;
    struct cor_response response = {.status = flight->status};
    bool is_streamed = request.on_data && flight->status / 100 == 2;
    if (flight->status == 0 || (is_streamed && !hand_over(flight, flight->held.len)))
        cor_fail(&response.error, COR_E_UNAVAILABLE, "the connection broke");

    cor_auto_buf body = flight->held;
    flight->held = (struct cor_buf){0};
    response.body = cor_buf_str(&body);
    response.body_len = body.len;
    flight_free(flight);
    request.on_done(request.arg, &response);
}

static void take_turn(void *arg)
{
    struct flight *flight = arg;
    switch (flight->phase) {
    case OUTBOUND:
        arrive(flight);
        break;
    case AT_SERVER:
        deliver_events(flight);
        break;
    case INBOUND:
        deliver_reply(flight);
        break;
    }
}

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    struct flight *flight = flight_new((struct link *)transport, request);
    cor_timer_start(&flight->timer, roll(flight, LATENCY_MS));
    return (struct cor_transfer *)flight;
}

static void cancel(struct cor_transport *transport, struct cor_transfer *transfer)
{
    (void)transport;
    flight_free((struct flight *)transfer);
}

void link_init(struct link *link, struct cor_loop *loop, struct cor_transport *server,
               struct faults *faults)
{
    *link = (struct link){
        .transport = {start, cancel}, loop, server, faults, .broken = cor_object_new()};
}

void link_cut(struct link *link, int status)
{
    link->is_cut = true;
    link->cut_status = status;
    if (status == 401 || status == 403)
        return;
    for (struct cor_link *node = link->flights.first; node; node = node->next) {
        struct flight *flight = cor_container_of(node, struct flight, node);
        if (flight->request.on_done)
            spoil(flight, 0, 0);
    }
}

void link_mend(struct link *link)
{
    link->is_cut = false;
}

bool link_is_calm(const struct link *link)
{
    for (struct cor_link *node = link->flights.first; node; node = node->next) {
        if (cor_timer_is_running(&cor_container_of(node, struct flight, node)->timer))
            return false;
    }
    return cor_len(link->broken) == 0;
}

void link_release(struct link *link)
{
    json_decref(link->broken);
    for (struct cor_link *node = link->flights.first, *next; node; node = next) {
        next = node->next;
        flight_free(cor_container_of(node, struct flight, node));
    }
}
