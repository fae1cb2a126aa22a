/*
 * Requests to a real API server: which connection each takes, and what happens when one dies.
 *
 * A transfer is one request in progress. A channel, in gRPC's sense, is a libcurl multi handle,
 * which as a rule holds one HTTP/2 connection. Each class of requests (see multi.c) has channels of
 * its own.
 *
 * A link can drop without either side being told. libcurl sends no HTTP/2 PING, and keeps putting
 * requests on the dead connection for as long as its multi handle lives. So:
 *
 * - When a channel with transfers has received nothing for a while, we send a probe on it.
 * - When any request, a probe included, times out and its channel has received nothing since it was
 *   sent, we close the channel. The other transfers on it fail, and their senders' retries open a
 *   new channel. If it was a probe, we also close the channels that were silent for as long. Any
 *   others are probed at once.
 * - The timeout of a proxied request may be the kubelet's fault, so it only starts a probe.
 * - Over HTTP/1 each transfer has a connection to itself, about which a probe proves nothing. There
 *   each transfer has a limit on its own silence, and one that reaches it closes all channels.
 *
 * A channel keeps the certificates that it was opened with. Once they change it takes no new
 * transfer, and is closed after its last, so that a rotation breaks off no write and no watch.
 */
#include "client/connection.h"

#include "base/dlist.h"
#include "base/log.h"
#include "base/vec.h"
#include "client/credentials.h"
#include "client/exchange.h"
#include "client/multi.h"
#include "client/status.h"

#include <assert.h>
#include <stdlib.h>

enum {
    CHANNEL_CAPACITY = 90, /* the server allows 100 streams on a connection */
    /* Finished transfers that are kept for reuse. */
    MOST_IDLE = 16,
    IDLE_AT_REST = 2,
    SPARE_IDLE_MS = 1000, /* how long those beyond IDLE_AT_REST are kept */

    /* How long a channel may be quiet before it is probed. With the timeout, that is under 30 s. */
    QUIET_WATCHES_MS = 18000,
    QUIET_REQUESTS_MS = 5000,
    PROBE_TIMEOUT_MS = 10000,
    SLOWEST_UPLOAD_BYTES_PER_MS = 8,

    /*
     * How long a request may be silent over HTTP/1. The server can queue a request for 15 s, and
     * gives a write up after 34 s. The first limit normally applies. Once a request has reached it,
     * the server may just be slow, so the second applies for SLOW_SERVER_MS.
     */
    REQUEST_SILENCE_MS = 16000,
    SLOW_SERVER_SILENCE_MS = 35000,
    SLOW_SERVER_MS = 60000,

    STALL_MS = 20, /* see on_stall() */
};

struct cor_connection {
    struct cor_transport transport;
    struct cor_loop *loop;
    struct cor_kubeconfig *config;
    struct cor_endpoint endpoint;
    struct cor_credentials credentials;
    json_t *logged_warnings;
    struct cor_vec channels;
    struct cor_dlist waiting; /* transfers, for credentials */
    struct cor_timer credentials_ready;
    struct cor_dlist idle; /* finished transfers, kept to reuse their easy handles */
    struct cor_timer spare_idle;
    bool is_http1; /* by the latest response */
    bool skips_watch_probes;
    uint64_t slow_until_ms;
};

struct channel {
    struct cor_connection *connection;
    struct cor_certificates certificates;
    struct cor_multi multi;
    struct cor_dlist transfers;
    bool is_closing;
    struct cor_timer health_check;
    uint64_t quiet_ms; /* after which it is probed */
    bool skips_probes; /* see cor_connection_trust_quiet() */
    uint64_t received_ms;
    uint64_t probe_due_ms; /* 0 forces a probe, even with `skips_probes` */
    struct cor_transfer *probe;
};

struct cor_transfer {
    struct cor_link link;
    struct cor_connection *connection;
    struct channel *channel; /* NULL while it waits */
    uint64_t credentials_version;
    uint64_t sent_ms;
    struct cor_exchange exchange;
    struct cor_timer deadline; /* for the whole request */
    struct cor_timer silence;  /* for its next byte; only over HTTP/1 */
    struct cor_timer stall;    /* see on_stall() */
};

static struct cor_transfer *transfer_at(struct cor_link *link)
{
    return cor_container_of(link, struct cor_transfer, link);
}

static void transfer_free(struct cor_transfer *transfer)
{
    cor_exchange_release(&transfer->exchange);
    free(transfer);
}

static void detach(struct cor_transfer *transfer)
{
    cor_timer_stop(&transfer->deadline);
    cor_timer_stop(&transfer->silence);
    cor_timer_stop(&transfer->stall);
    if (!transfer->channel) {
        cor_dlist_remove(&transfer->connection->waiting, &transfer->link);
        return;
    }
    cor_dlist_remove(&transfer->channel->transfers, &transfer->link);
    curl_multi_remove_handle(transfer->channel->multi.handle, transfer->exchange.easy);
    transfer->channel = NULL;
}

static void cancel(struct cor_transport *transport, struct cor_transfer *transfer)
{
    (void)transport;
    detach(transfer);
    transfer_free(transfer);
}

/* The closing is left to a timer, since we may be inside a callback of this very multi. */
static void close_soon(struct channel *channel)
{
    channel->is_closing = true;
    cor_timer_start(&channel->health_check, 0);
}

/* What silenced one connection has probably silenced the others. Idle ones are just closed. */
static void probe_all_soon(struct cor_connection *connection)
{
    cor_vec_each (struct channel, channel, &connection->channels) {
        channel->is_closing |= channel->transfers.len == 0;
        channel->probe_due_ms = 0;
        cor_timer_start(&channel->health_check, 0);
    }
}

static void close_all_soon(struct cor_connection *connection)
{
    cor_log_debug("dropping all connections for a silent one", "server", connection->endpoint.url);
    cor_vec_each (struct channel, channel, &connection->channels)
        close_soon(channel);
}

static void on_silence(void *arg)
{
    const struct cor_transfer *transfer = arg;
    struct cor_connection *connection = transfer->connection;
    if (!transfer->exchange.request.is_watch)
        connection->slow_until_ms = cor_loop_now_ms(connection->loop) + SLOW_SERVER_MS;
    close_all_soon(connection);
}

static void probe(struct channel *channel);

/*
 * Closes the channels that have received nothing since a probe that timed out was sent. Probing
 * each of them would delay the recovery by a second timeout.
 */
static void close_equally_silent_soon(struct cor_connection *connection, uint64_t since_ms)
{
    cor_vec_each (struct channel, channel, &connection->channels) {
        if (channel->received_ms <= since_ms)
            close_soon(channel);
    }
}

/* `transfer` has timed out, and its connection looks dead. See the top of this file. */
static void note_silence(struct channel *channel, const struct cor_transfer *transfer)
{
    const struct cor_request *request = &transfer->exchange.request;

    /* An urgent request has a short timeout, which a server that is merely slow can miss. */
    if (channel->connection->is_http1 && !request->is_proxied && !request->is_urgent) {
        close_all_soon(channel->connection);
    } else if (!request->is_proxied) {
        cor_log_debug("dropping a silent connection", "server", channel->connection->endpoint.url);
        close_soon(channel);
        if (transfer == channel->probe)
            close_equally_silent_soon(channel->connection, transfer->sent_ms);
        probe_all_soon(channel->connection);
    } else if (!channel->probe) {
        probe(channel);
    }
}

/* No response at all may mean that the handshake failed on a certificate that has rotated. */
static void note_warnings_and_refusals(const struct cor_transfer *transfer, bool is_probe,
                                       struct cor_response *response)
{
    struct cor_connection *connection = transfer->connection;
    cor_each (warning, response->warnings)
        cor_warnings_log(connection->logged_warnings, cor_as_str(warning));
    if (response->status == 0)
        cor_credentials_mark_stale(&connection->credentials);
    if (response->status == 401 && !is_probe)
        response->has_new_credentials =
            cor_credentials_replace(&connection->credentials, transfer->credentials_version);
}

/*
 * Whether a timeout shows the connection to be dead. Over HTTP/2 it does not if anything has come
 * meanwhile: on a slow link, a reply can wait for long behind the page of a list.
 *
 * If our own deadline is still running, it was libcurl's timeout for connecting. Over HTTP/1 that
 * proves little: dozens of transfers connect at once, and on a slow link those that got through
 * must not start over because one did not.
 */
static bool is_left_unanswered(const struct cor_transfer *transfer)
{
    if (transfer->exchange.is_answered)
        return false;
    bool was_connecting = cor_timer_is_running(&transfer->deadline);
    if (transfer->connection->is_http1)
        return !was_connecting;
    return transfer->channel->received_ms <= transfer->sent_ms;
}

static void trim_idle(struct cor_connection *connection, size_t most)
{
    while (connection->idle.len > most)
        transfer_free(transfer_at(cor_dlist_shift(&connection->idle)));
}

/* A burst of requests leaves many idle transfers, and each of them keeps a buffer. */
static void free_spare_idle(void *arg)
{
    struct cor_connection *connection = arg;
    trim_idle(connection, IDLE_AT_REST);
    cor_loop_trim_heap_soon(connection->loop);
}

static void finish(struct cor_transfer *transfer, CURLcode result)
{
    struct channel *channel = transfer->channel;
    struct cor_connection *connection = channel->connection;
    struct cor_exchange *exchange = &transfer->exchange;
    bool was_silent = result == CURLE_OPERATION_TIMEDOUT && is_left_unanswered(transfer);
    detach(transfer);
    if (was_silent && !channel->is_closing)
        note_silence(channel, transfer);

    if (cor_request_is_list(&exchange->request))
        cor_loop_trim_heap_soon(connection->loop);
    if (connection->idle.len >= IDLE_AT_REST)
        cor_timer_hasten(&connection->spare_idle, SPARE_IDLE_MS);

    struct cor_response response;
    cor_exchange_conclude(exchange, result, &response);
    if (exchange->is_answered)
        connection->is_http1 = response.limits_silence;
    response.limits_silence = connection->is_http1;
    if (!exchange->request.is_proxied)
        note_warnings_and_refusals(transfer, transfer == channel->probe, &response);
    exchange->request.on_done(exchange->request.arg, &response);
    json_decref((json_t *)response.warnings);

    if (result == CURLE_OK && connection->idle.len < MOST_IDLE) {
        cor_exchange_reset(exchange);
        cor_dlist_append(&connection->idle, &transfer->link);
    } else {
        transfer_free(transfer);
    }
}

static void on_finished(CURL *easy, CURLcode result)
{
    char *exchange = NULL;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &exchange);
    finish(cor_container_of(exchange, struct cor_transfer, exchange), result);
}

/* Ends a waiting transfer, of which nothing has been sent. */
static void fail_unsent(struct cor_transfer *transfer, const char *reason)
{
    struct cor_response response = {.body = ""};
    cor_fail(&response.error, COR_E_UNAVAILABLE, "%s", reason);
    detach(transfer);
    transfer->exchange.request.on_done(transfer->exchange.request.arg, &response);
    transfer_free(transfer);
}

static void on_deadline(void *arg)
{
    struct cor_transfer *transfer = arg;
    if (transfer->channel)
        finish(transfer, CURLE_OPERATION_TIMEDOUT);
    else
        fail_unsent(transfer, "timed out waiting for the credential plugin");
}

/* Nothing comes back while a body is on its way, and on a slow link that takes a while. */
static uint64_t upload_ms(const struct cor_transfer *transfer)
{
    return transfer->exchange.request.body_len / SLOWEST_UPLOAD_BYTES_PER_MS;
}

static uint64_t silence_limit_ms(const struct cor_transfer *transfer)
{
    const struct cor_connection *connection = transfer->connection;
    if (transfer->exchange.request.is_watch)
        return COR_SILENCE_LIMIT_S * UINT64_C(1000);
    bool may_be_slow = cor_loop_now_ms(connection->loop) < connection->slow_until_ms;
    return (may_be_slow ? SLOW_SERVER_SILENCE_MS : REQUEST_SILENCE_MS) + upload_ms(transfer);
}

static void limit_silence(struct cor_transfer *transfer)
{
    if (transfer->connection->is_http1 && !transfer->exchange.request.is_proxied)
        cor_timer_start(&transfer->silence, silence_limit_ms(transfer));
    else
        cor_timer_stop(&transfer->silence);
}

static void postpone_probe(struct channel *channel)
{
    channel->probe_due_ms = cor_loop_now_ms(channel->connection->loop) + channel->quiet_ms;
}

static void on_received(struct cor_exchange *exchange)
{
    struct cor_transfer *transfer = cor_container_of(exchange, struct cor_transfer, exchange);
    transfer->channel->received_ms = cor_loop_now_ms(transfer->connection->loop);
    postpone_probe(transfer->channel);
    limit_silence(transfer);
    if (exchange->looks_complete && !exchange->request.is_watch)
        cor_timer_start(&transfer->stall, STALL_MS);
}

/*
 * If libcurl 7.88 has to pause an HTTP/2 stream within its last frame, it delivers the whole body
 * but does not see the end until something else arrives on the connection. So when a body looks
 * complete and its transfer has not ended after STALL_MS, we send a probe, whose reply ends it.
 */
static void on_stall(void *arg)
{
    struct cor_transfer *transfer = arg;
    if (!transfer->exchange.looks_complete || transfer == transfer->channel->probe)
        return;
    if (transfer->channel->probe)
        cor_timer_start(&transfer->stall, STALL_MS);
    else
        probe(transfer->channel);
}

static struct cor_transfer *transfer_new(struct cor_connection *connection,
                                         const struct cor_request *request)
{
    struct cor_transfer *transfer = transfer_at(cor_dlist_shift(&connection->idle));
    if (!transfer) {
        transfer = cor_alloc(sizeof *transfer);
        transfer->connection = connection;
        cor_exchange_init(&transfer->exchange, &connection->endpoint, on_received);
        cor_timer_init(&transfer->deadline, connection->loop, on_deadline, transfer);
        cor_timer_init(&transfer->silence, connection->loop, on_silence, transfer);
        cor_timer_init(&transfer->stall, connection->loop, on_stall, transfer);
    }
    transfer->exchange.request = *request;

    /* libcurl's own timeout does not fire while a request waits for a connection. */
    cor_timer_start(&transfer->deadline, request->timeout_ms ?: COR_DEFAULT_TIMEOUT_MS);
    return transfer;
}

static void send_on(struct channel *channel, struct cor_transfer *transfer)
{
    transfer->channel = channel;
    transfer->credentials_version = cor_credentials_version(&channel->connection->credentials);
    transfer->sent_ms = cor_loop_now_ms(channel->connection->loop);
    cor_dlist_append(&channel->transfers, &transfer->link);
    limit_silence(transfer);
    cor_exchange_prepare(&transfer->exchange, channel->connection->credentials.header,
                         &channel->certificates);
    curl_multi_add_handle(channel->multi.handle, transfer->exchange.easy);
}

/*
 * The result does not matter here. Any reply proves the connection alive, and after a timeout in
 * silence, finish() has already marked the channel for closing. If something was received
 * meanwhile, on_received() has set the time of the next probe.
 */
static void on_probe_done(void *arg, const struct cor_response *response)
{
    struct channel *channel = arg;
    (void)response;
    channel->probe = NULL;
    if (channel->probe_due_ms <= cor_loop_now_ms(channel->connection->loop))
        postpone_probe(channel);
    cor_timer_hasten(&channel->health_check, 0);
}

/* It carries our token, as the server closes an HTTP/2 connection after an anonymous request. */
static void probe(struct channel *channel)
{
    struct cor_request request = {
        .method = "GET",
        .target = COR_PROBE_PATH,
        .timeout_ms = PROBE_TIMEOUT_MS,
        .on_done = on_probe_done,
        .arg = channel,
    };
    for (struct cor_link *link = channel->transfers.first; link; link = link->next)
        request.timeout_ms += upload_ms(transfer_at(link));
    channel->probe = transfer_new(channel->connection, &request);
    send_on(channel, channel->probe);
}

static void probe_if_quiet(struct channel *channel)
{
    uint64_t now_ms = cor_loop_now_ms(channel->connection->loop);
    bool is_probe_forced = channel->probe_due_ms == 0; /* another request has timed out */
    if (channel->skips_probes && !is_probe_forced)
        return;
    if (now_ms < channel->probe_due_ms)
        cor_timer_start(&channel->health_check, channel->probe_due_ms - now_ms);
    else
        probe(channel);
}

static void channel_free(struct channel *channel)
{
    if (channel->probe)
        cancel(NULL, channel->probe);
    assert(channel->transfers.len == 0);
    cor_multi_release(&channel->multi);
    cor_certificates_release(&channel->certificates);
    cor_timer_stop(&channel->health_check);
    free(channel);
}

static void on_health_check(void *arg)
{
    struct channel *channel = arg;
    if (channel->is_closing) {
        while (channel->transfers.len > 0)
            finish(transfer_at(channel->transfers.first), CURLE_OPERATION_TIMEDOUT);
        cor_vec_remove(&channel->connection->channels, channel);
        channel_free(channel);
    } else if (channel->transfers.len > 0 && !channel->probe) {
        probe_if_quiet(channel);
    }
}

static bool is_outdated(const struct channel *channel)
{
    return channel->certificates.version != channel->connection->credentials.certificates.version;
}

static void close_idle_outdated(struct cor_connection *connection)
{
    cor_vec_each (struct channel, channel, &connection->channels) {
        if (is_outdated(channel) && channel->transfers.len == 0)
            close_soon(channel);
    }
}

static struct channel *channel_for(struct cor_connection *connection,
                                   const struct cor_request *request)
{
    cor_vec_each (struct channel, channel, &connection->channels) {
        if (cor_multi_accepts(&channel->multi, request) && !channel->is_closing &&
            !is_outdated(channel) && channel->transfers.len < CHANNEL_CAPACITY)
            return channel;
    }
    struct channel *channel = cor_alloc(sizeof *channel);
    channel->connection = connection;
    bool may_be_quiet = request->is_watch || request->is_proxied;
    channel->quiet_ms = may_be_quiet ? QUIET_WATCHES_MS : QUIET_REQUESTS_MS;
    channel->skips_probes = request->is_watch && connection->skips_watch_probes;
    cor_certificates_copy(&channel->certificates, &connection->credentials.certificates);
    cor_multi_init(&channel->multi, connection->loop, request, on_finished);
    cor_timer_init(&channel->health_check, connection->loop, on_health_check, channel);
    cor_vec_push(&connection->channels, channel);
    return channel;
}

static void dispatch(struct cor_transfer *transfer)
{
    close_idle_outdated(transfer->connection);
    struct channel *channel = channel_for(transfer->connection, &transfer->exchange.request);
    if (channel->transfers.len == 0) {
        postpone_probe(channel);
        cor_timer_hasten(&channel->health_check, channel->quiet_ms);
    }
    send_on(channel, transfer);
}

/* While a write waited for the credential plugin, this process may have lost its Lease. */
static void send_if_allowed(struct cor_transfer *transfer)
{
    const struct cor_request *request = &transfer->exchange.request;
    if (request->may_send && !request->may_send(request->arg)) {
        fail_unsent(transfer, "the request was withdrawn while it waited for credentials");
        return;
    }
    cor_dlist_remove(&transfer->connection->waiting, &transfer->link);
    dispatch(transfer);
}

static void send_waiting(void *arg)
{
    struct cor_connection *connection = arg;
    struct cor_dlist *waiting = &connection->waiting;
    if (waiting->len == 0)
        return;
    struct cor_error err;
    bool is_ready = cor_credentials_prepare(&connection->credentials, &err);
    if (!is_ready && err.code == COR_E_PENDING)
        return;

    /* A failed request's callback may send it again. That one waits for the loop's next turn. */
    for (size_t left = waiting->len; left > 0 && waiting->len > 0; left--) {
        if (is_ready)
            send_if_allowed(transfer_at(waiting->first));
        else
            fail_unsent(transfer_at(waiting->first), err.message);
    }
}

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    struct cor_connection *connection =
        cor_container_of(transport, struct cor_connection, transport);
    struct cor_transfer *transfer = transfer_new(connection, request);
    struct cor_error err;
    if (connection->waiting.len == 0 && cor_credentials_prepare(&connection->credentials, &err)) {
        dispatch(transfer);
    } else {
        cor_dlist_append(&connection->waiting, &transfer->link);
        cor_timer_start(&connection->credentials_ready, 0);
    }
    return transfer;
}

static bool configure(struct cor_connection *connection,
                      const struct cor_kubeconfig_options *options, struct cor_error *err)
{
    const struct cor_kubeconfig *config = connection->config = cor_kubeconfig_new(options, err);
    if (!config || !cor_endpoint_load(&connection->endpoint, config, err))
        return false;

    if (connection->endpoint.is_https)
        return cor_credentials_load(&connection->credentials, connection->loop, config,
                                    &connection->credentials_ready, err);
    if (cor_len(config->user.fields) > 0)
        cor_log_warn("sending no credentials over plain HTTP", "server", connection->endpoint.url);
    return true;
}

struct cor_connection *cor_connection_new(struct cor_loop *loop,
                                          const struct cor_kubeconfig_options *options,
                                          struct cor_error *err)
{
    CURLcode result = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (result != CURLE_OK) {
        cor_fail(err, COR_E_IO, "cannot start libcurl: %s", curl_easy_strerror(result));
        return NULL;
    }
    cor_auto(cor_connection) connection = cor_alloc(sizeof *connection);
    connection->transport = (struct cor_transport){start, cancel};
    cor_timer_init(&connection->credentials_ready, loop, send_waiting, connection);
    cor_timer_init(&connection->spare_idle, loop, free_spare_idle, connection);
    connection->loop = loop;
    connection->logged_warnings = cor_object_new();
    return configure(connection, options, err) ? cor_take(&connection) : NULL;
}

void cor_connection_free(struct cor_connection *connection)
{
    if (!connection)
        return;
    assert(connection->waiting.len == 0);
    cor_timer_stop(&connection->credentials_ready);
    cor_timer_stop(&connection->spare_idle);
    cor_vec_each (struct channel, channel, &connection->channels)
        channel_free(channel);
    cor_vec_release(&connection->channels);
    trim_idle(connection, 0);

    json_decref(connection->logged_warnings);
    cor_credentials_release(&connection->credentials);
    cor_endpoint_release(&connection->endpoint);
    cor_kubeconfig_free(connection->config);
    free(connection);
    curl_global_cleanup();
}

void cor_connection_trust_quiet(struct cor_connection *connection)
{
    connection->skips_watch_probes = true;
}

struct cor_transport *cor_connection_transport(struct cor_connection *connection)
{
    return &connection->transport;
}

const struct cor_kubeconfig *cor_connection_kubeconfig(const struct cor_connection *connection)
{
    return connection->config;
}

const char *cor_connection_server(const struct cor_connection *connection)
{
    return connection->endpoint.url;
}

const char *cor_connection_namespace(const struct cor_connection *connection)
{
    return cor_stanza_str(&connection->config->context, "namespace") ?: "default";
}
