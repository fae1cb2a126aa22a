#include "client/client.h"

#include "base/dlist.h"
#include "client/reply.h"
#include "client/status.h"

#include <coracle/buf.h>

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_IN_FLIGHT = 16,
    MOST_RESENDS = 10,
    DEFAULT_PAUSE_MS = 1000,
    LONGEST_PAUSE_MS = 60000,
    SERVER_TIMEOUT_MS = 60000, /* after which the server gives a request up */
};

/* The writes, the reads, or the calls that never wait. Each call is in one of the three lists. */
struct queue {
    struct cor_dlist waiting; /* for their turn */
    struct cor_dlist in_flight;
    struct cor_dlist pausing; /* until their timer resends them, or fails them if withdrawn */
    size_t most_in_flight;
    bool is_withdrawn; /* each call that joins the queue is withdrawn at once */
};

struct cor_client {
    struct cor_loop *loop;
    struct cor_transport *transport;
    struct queue writes;
    struct queue reads;
    struct queue unlimited;
    size_t calls;
    bool has_seen_audit_id;

    bool (*may_write)(void *arg);
    void *guard_arg;
    uint64_t may_land_until_ms;
    struct cor_client *external; /* see cor_client_share_guard(); or NULL */

    cor_attempt_fn *on_attempt;
    void *observer_arg;
};

/* A call is in flight if it has a transfer, pausing if its timer runs, and otherwise waiting. */
struct cor_call {
    struct cor_client *client;
    struct queue *queue;
    struct cor_link link;
    struct cor_transfer *transfer;
    struct cor_timer pause;

    struct cor_request request;
    char *target;
    struct cor_buf body;

    uint64_t started_ms;
    unsigned resends;
    bool was_unauthorized; /* and has had its one resend for that */
    bool may_have_landed;  /* an attempt at this write got no reply, or a 5xx */
    bool is_withdrawn;
};

struct cor_client *cor_client_new(struct cor_loop *loop, struct cor_transport *transport)
{
    struct cor_client *client = cor_alloc(sizeof *client);
    client->loop = loop;
    client->transport = transport;
    client->writes.most_in_flight = client->reads.most_in_flight = MOST_IN_FLIGHT;
    client->unlimited.most_in_flight = SIZE_MAX;
    return client;
}

struct cor_client *cor_external_client_new(struct cor_loop *loop, struct cor_transport *transport)
{
    struct cor_client *client = cor_client_new(loop, transport);
    client->writes.most_in_flight = client->reads.most_in_flight = COR_MOST_EXTERNAL_CALLS;
    return client;
}

void cor_client_free(struct cor_client *client)
{
    assert(!client || client->calls == 0);
    free(client);
}

static struct cor_call *call_at(struct cor_link *link)
{
    return cor_container_of(link, struct cor_call, link);
}

static void call_free(struct cor_call *call)
{
    free(call->target);
    cor_buf_release(&call->body);
    free(call);
}

static void finish(struct cor_call *call, const struct cor_response *response)
{
    call->client->calls--;
    call->request.on_done(call->request.arg, response);
    call_free(call);
}

static void pause_for(struct cor_call *call, uint64_t pause_ms)
{
    cor_dlist_append(&call->queue->pausing, &call->link);
    cor_timer_start(&call->pause, pause_ms);
}

static bool forward_data(void *arg, const char *data, size_t len)
{
    const struct cor_call *call = arg;
    return call->request.on_data(call->request.arg, data, len);
}

static bool is_write(const struct cor_call *call)
{
    return call->queue == &call->client->writes;
}

static bool may_write(void *arg)
{
    const struct cor_client *client = arg;
    return !client->may_write || client->may_write(client->guard_arg);
}

static bool may_send(void *arg)
{
    const struct cor_call *call = arg;
    if (is_write(call) && !may_write(call->client))
        cor_client_withdraw_writes(call->client);
    return !call->is_withdrawn;
}

static void on_response(void *arg, const struct cor_response *received);

static void start(struct cor_call *call)
{
    struct cor_request request = call->request;
    request.on_data = request.on_data ? forward_data : NULL;
    request.may_send = may_send;
    request.on_done = on_response;
    request.arg = call;

    struct cor_transport *transport = call->client->transport;
    call->started_ms = cor_loop_now_ms(call->client->loop);
    cor_dlist_append(&call->queue->in_flight, &call->link);
    call->transfer = transport->start(transport, &request);
}

static void start_waiting(struct queue *queue)
{
    while (queue->waiting.len > 0 && queue->in_flight.len < queue->most_in_flight) {
        struct cor_call *call = call_at(queue->waiting.first);
        if (!may_send(call))
            return;
        cor_dlist_remove(&queue->waiting, &call->link);
        start(call);
    }
}

static void enqueue(struct cor_call *call)
{
    cor_dlist_append(&call->queue->waiting, &call->link);
    start_waiting(call->queue);
}

static void fail_withdrawn(struct cor_call *call)
{
    struct cor_response response = {.body = "", .is_unsent = !call->may_have_landed};
    cor_fail(&response.error, call->may_have_landed ? COR_E_UNAVAILABLE : COR_E_CONFLICT,
             "the %s was withdrawn, because leadership was lost",
             is_write(call) ? "write" : "read");
    finish(call, &response);
}

static void end_pause(void *arg)
{
    struct cor_call *call = arg;
    cor_dlist_remove(&call->queue->pausing, &call->link);
    if (call->is_withdrawn)
        fail_withdrawn(call);
    else
        enqueue(call);
}

static void end_attempt(struct cor_call *call, bool is_outcome_known)
{
    /* The server may still store a write that we cancelled, or that got no reply or a 5xx. */
    if (is_write(call) && !is_outcome_known) {
        call->may_have_landed = true;
        call->client->may_land_until_ms = cor_loop_now_ms(call->client->loop) + SERVER_TIMEOUT_MS;
    }
    call->transfer = NULL;
    cor_dlist_remove(&call->queue->in_flight, &call->link);
}

static bool is_asked_to_resend(const struct cor_request *request,
                               const struct cor_response *response)
{
    if (request->is_watch || request->is_urgent || request->is_proxied || request->external)
        return false;

    /* A create that met a 5xx may have been stored, and its sender has to know that. */
    bool is_repeatable = !cor_str_equal(request->method, "POST");
    return response->status == 429 ||
           (response->status >= 500 && response->retry_after_ms > 0 && is_repeatable);
}

static bool schedule_resend(struct cor_call *call, const struct cor_response *response)
{
    if (call->is_withdrawn)
        return false;
    if (response->has_new_credentials && !call->was_unauthorized) {
        call->was_unauthorized = true;
        pause_for(call, 0);
        return true;
    }
    if (call->resends < MOST_RESENDS && is_asked_to_resend(&call->request, response)) {
        uint64_t pause_ms = response->retry_after_ms ?: DEFAULT_PAUSE_MS;
        call->resends++;
        pause_for(call, MIN(pause_ms, LONGEST_PAUSE_MS));
        return true;
    }
    return false;
}

/* What the sender is told of a response from the transport. */
static struct cor_response interpret(const struct cor_call *call,
                                     const struct cor_response *received)
{
    struct cor_response response = *received;
    if (response.error.code != COR_OK)
        return response;

    if (call->request.is_for_object &&
        !cor_reply_check(&call->request, received, call->client->has_seen_audit_id,
                         &response.error))
        response.status = 0;
    else if (response.status / 100 != 2 && response.status != 304)
        cor_status_decode(response.status, response.body, response.body_len, &response.error);
    return response;
}

bool cor_response_may_land(const struct cor_response *response)
{
    return !response->is_unsent && (response->status == 0 || response->status >= 500);
}

static void on_response(void *arg, const struct cor_response *received)
{
    struct cor_call *call = arg;
    struct cor_client *client = call->client;
    client->has_seen_audit_id |= received->has_audit_id;
    if (client->on_attempt)
        client->on_attempt(client->observer_arg, &call->request, received->status,
                           cor_loop_now_ms(client->loop) - call->started_ms);

    struct cor_response response = interpret(call, received);
    end_attempt(call, !cor_response_may_land(&response));
    bool is_resent = schedule_resend(call, &response);
    start_waiting(call->queue);
    if (!is_resent)
        finish(call, &response);
}

static struct queue *queue_for(struct cor_client *client, const struct cor_request *request)
{
    if (request->is_urgent)
        return &client->unlimited;
    if (request->is_write || !cor_str_equal(request->method, "GET"))
        return &client->writes;
    return request->on_data ? &client->unlimited : &client->reads;
}

struct cor_call *cor_client_send(struct cor_client *client, const struct cor_request *request)
{
    struct cor_call *call = cor_alloc(sizeof *call);
    call->client = client;
    call->queue = queue_for(client, request);
    call->request = *request;
    call->request.target = call->target = cor_str_copy(request->target);
    if (request->body) {
        cor_buf_add(&call->body, request->body, request->body_len);
        call->request.body = call->body.data;
    }
    cor_timer_init(&call->pause, client->loop, end_pause, call);
    call->is_withdrawn = call->queue->is_withdrawn;

    client->calls++;
    if (call->is_withdrawn)
        pause_for(call, 0);
    else
        enqueue(call);
    return call;
}

void cor_call_cancel(struct cor_call *call)
{
    if (!call)
        return;
    if (call->transfer) {
        call->client->transport->cancel(call->client->transport, call->transfer);
        end_attempt(call, false);
        start_waiting(call->queue);
    } else if (cor_timer_is_running(&call->pause)) {
        cor_timer_stop(&call->pause);
        cor_dlist_remove(&call->queue->pausing, &call->link);
    } else {
        cor_dlist_remove(&call->queue->waiting, &call->link);
    }
    call->client->calls--;
    call_free(call);
}

void cor_client_hold_writes(struct cor_client *client)
{
    client->writes.most_in_flight = 0;
}

/* The failures are left to timers, because the guard may call this from inside the transport. */
static void withdraw(struct queue *queue)
{
    queue->is_withdrawn = true;
    while (queue->waiting.len > 0)
        cor_dlist_append(&queue->pausing, cor_dlist_shift(&queue->waiting));
    for (struct cor_link *link = queue->pausing.first; link; link = link->next) {
        call_at(link)->is_withdrawn = true;
        cor_timer_hasten(&call_at(link)->pause, 0);
    }
    for (struct cor_link *link = queue->in_flight.first; link; link = link->next)
        call_at(link)->is_withdrawn = true;
}

void cor_client_withdraw_writes(struct cor_client *client)
{
    withdraw(&client->writes);
}

void cor_client_resume_writes(struct cor_client *client)
{
    client->writes.is_withdrawn = false;
}

void cor_client_withdraw_reads(struct cor_client *client)
{
    while (client->reads.in_flight.len > 0) {
        struct cor_call *call = call_at(client->reads.in_flight.first);
        client->transport->cancel(client->transport, call->transfer);
        end_attempt(call, false);
        pause_for(call, 0);
    }
    withdraw(&client->reads);
}

void cor_client_resume_reads(struct cor_client *client)
{
    client->reads.is_withdrawn = false;
}

void cor_client_guard_writes(struct cor_client *client, bool (*guard)(void *arg), void *arg)
{
    client->may_write = guard;
    client->guard_arg = arg;
}

void cor_client_share_guard(struct cor_client *client, struct cor_client *external)
{
    client->external = external;
    if (external)
        cor_client_guard_writes(external, may_write, client);
}

size_t cor_client_writes_in_flight(const struct cor_client *client)
{
    return client->writes.in_flight.len;
}

bool cor_client_has_unanswered_writes(const struct cor_client *client)
{
    return client->writes.in_flight.len > 0 ||
           cor_loop_now_ms(client->loop) < client->may_land_until_ms ||
           (client->external && cor_client_has_unanswered_writes(client->external));
}

void cor_client_observe(struct cor_client *client, cor_attempt_fn *on_attempt, void *arg)
{
    client->on_attempt = on_attempt;
    client->observer_arg = arg;
}
