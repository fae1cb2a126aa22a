/*
 * Transfers travel on channels: multi handles, each of which holds one HTTP/2 connection as a rule.
 * Watches and urgent requests have channels of their own, so that they neither wait for other
 * requests nor fail with them.
 *
 * libcurl sends no HTTP/2 PING, and goes on choosing a connection that has fallen silent for as
 * long as its multi handle lives. So a busy channel that hears nothing for a while is probed with a
 * request, and a channel on which any request times out unanswered is thrown away whole.
 */
#include "client/connection.h"

#include "base/chain.h"
#include "base/log.h"
#include "client/credentials.h"
#include "client/exchange.h"
#include "client/multi.h"
#include "client/warnings.h"

#include <assert.h>
#include <stdlib.h>

enum {
    CHANNEL_CAPACITY = 90, /* the server allows 100 streams on a connection */
    MOST_SPARES = 16,
    DEFAULT_TIMEOUT_MS = 65000,
    QUIET_MS = 30000,
    PROBE_TIMEOUT_MS = 15000,
    STALL_MS = 20,
};

struct cor_connection {
    struct cor_transport transport;
    struct cor_loop *loop;
    struct cor_endpoint endpoint;
    struct cor_credentials credentials;
    struct cor_warnings warnings;
    char *ns;
    struct cor_vec channels;
    struct cor_chain spares; /* finished transfers, whose easy handles are set up already */
};

enum traffic {
    ORDINARY,
    WATCHES,
    URGENT,
};

struct channel {
    struct cor_connection *connection;
    struct cor_multi multi;
    struct cor_chain transfers;
    enum traffic traffic;
    bool is_condemned;
    struct cor_timer checkup;
    uint64_t probe_due_ms;
    struct cor_transfer *probe;
};

struct cor_transfer {
    struct cor_link link;
    struct channel *channel;
    struct cor_exchange exchange;
    struct cor_timer deadline;
    struct cor_timer stall;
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
    cor_timer_stop(&transfer->stall);
    cor_chain_remove(&transfer->channel->transfers, &transfer->link);
    curl_multi_remove_handle(transfer->channel->multi.handle, transfer->exchange.easy);
}

static void cancel(struct cor_transport *transport, struct cor_transfer *transfer)
{
    (void)transport;
    detach(transfer);
    transfer_free(transfer);
}

/* It is freed from its timer, since libcurl may be reporting on it right now. */
static void condemn(struct channel *channel)
{
    channel->is_condemned = true;
    cor_timer_start(&channel->checkup, 0);
}

/* Whatever silenced one connection has probably silenced the others. */
static void suspect_all(struct cor_connection *connection)
{
    cor_vec_each (struct channel, channel, &connection->channels) {
        channel->is_condemned |= channel->transfers.len == 0;
        channel->probe_due_ms = 0;
        cor_timer_start(&channel->checkup, 0);
    }
}

static void log_warnings(struct cor_connection *connection, const struct cor_exchange *exchange)
{
    const char *header;
    for (size_t i = 0; (header = cor_exchange_header(exchange, "Warning", i)); i++)
        cor_warnings_log(&connection->warnings, header);
}

static void finish(struct cor_transfer *transfer, CURLcode result)
{
    struct channel *channel = transfer->channel;
    struct cor_connection *connection = channel->connection;
    struct cor_exchange *exchange = &transfer->exchange;
    detach(transfer);
    if (result == CURLE_OPERATION_TIMEDOUT && !exchange->is_answered && !channel->is_condemned) {
        cor_log_debug("dropping a silent connection", "server", connection->endpoint.url);
        condemn(channel);
        suspect_all(connection);
    }

    struct cor_response response;
    cor_exchange_conclude(exchange, result, &response);
    log_warnings(connection, exchange);
    exchange->request.on_done(exchange->request.arg, &response);

    if (result == CURLE_OK && connection->spares.len < MOST_SPARES) {
        cor_exchange_reset(exchange);
        cor_chain_append(&connection->spares, &transfer->link);
    } else {
        transfer_free(transfer);
    }
}

static void on_finished(CURL *easy, CURLcode result)
{
    finish(cor_container_of(cor_exchange_of(easy), struct cor_transfer, exchange), result);
}

static void on_deadline(void *transfer)
{
    finish(transfer, CURLE_OPERATION_TIMEDOUT);
}

static void postpone_probe(struct channel *channel)
{
    channel->probe_due_ms = cor_loop_now_ms(channel->connection->loop) + QUIET_MS;
}

static void on_heard(struct cor_exchange *exchange)
{
    struct cor_transfer *transfer = cor_container_of(exchange, struct cor_transfer, exchange);
    postpone_probe(transfer->channel);
    if (exchange->looks_complete && !exchange->request.is_watch)
        cor_timer_start(&transfer->stall, STALL_MS);
}

static void probe(struct channel *channel);

/*
 * If libcurl 7.88 has to pause an HTTP/2 stream within its last frame, it delivers the whole body
 * but does not see the end until something else arrives on the connection. So we make that happen.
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

static struct cor_transfer *take_spare(struct cor_connection *connection)
{
    struct cor_transfer *transfer = transfer_at(cor_chain_shift(&connection->spares));
    if (!transfer) {
        transfer = cor_alloc(sizeof *transfer);
        cor_exchange_init(&transfer->exchange, &connection->endpoint, on_heard);
        cor_timer_init(&transfer->deadline, connection->loop, on_deadline, transfer);
        cor_timer_init(&transfer->stall, connection->loop, on_stall, transfer);
    }
    return transfer;
}

static struct cor_transfer *start_on(struct channel *channel, const struct cor_request *request)
{
    struct cor_connection *connection = channel->connection;
    struct cor_transfer *transfer = take_spare(connection);
    transfer->channel = channel;
    cor_chain_append(&channel->transfers, &transfer->link);

    /* libcurl's own timeout does not fire while a request waits for a connection. */
    cor_timer_start(&transfer->deadline, request->timeout_ms ?: DEFAULT_TIMEOUT_MS);

    cor_exchange_prepare(&transfer->exchange, request,
                         cor_credentials_header(&connection->credentials));
    curl_multi_add_handle(channel->multi.handle, transfer->exchange.easy);
    return transfer;
}

/* Any status proves the connection alive, and a timeout has condemned the channel already. */
static void on_probe_done(void *arg, const struct cor_response *response)
{
    (void)response;
    struct channel *channel = arg;
    channel->probe = NULL;
    postpone_probe(channel);
    cor_timer_hasten(&channel->checkup, QUIET_MS);
}

static void probe(struct channel *channel)
{
    struct cor_request request = {
        .method = "GET",
        .target = "/version",
        .timeout_ms = PROBE_TIMEOUT_MS,
        .on_done = on_probe_done,
        .arg = channel,
    };
    channel->probe = start_on(channel, &request);
}

static void probe_if_quiet(struct channel *channel)
{
    uint64_t now_ms = cor_loop_now_ms(channel->connection->loop);
    if (now_ms < channel->probe_due_ms)
        cor_timer_start(&channel->checkup, channel->probe_due_ms - now_ms);
    else
        probe(channel);
}

static void channel_free(struct channel *channel)
{
    if (channel->probe)
        cancel(NULL, channel->probe);
    assert(channel->transfers.len == 0);
    cor_multi_release(&channel->multi);
    cor_timer_stop(&channel->checkup);
    free(channel);
}

static void on_checkup(void *arg)
{
    struct channel *channel = arg;
    if (channel->is_condemned) {
        while (channel->transfers.len > 0)
            finish(transfer_at(channel->transfers.first), CURLE_OPERATION_TIMEDOUT);
        cor_vec_remove(&channel->connection->channels, channel);
        channel_free(channel);
    } else if (channel->transfers.len > 0 && !channel->probe) {
        probe_if_quiet(channel);
    }
}

static struct channel *channel_for(struct cor_connection *connection, enum traffic traffic)
{
    cor_vec_each (struct channel, channel, &connection->channels) {
        if (channel->traffic == traffic && !channel->is_condemned &&
            channel->transfers.len < CHANNEL_CAPACITY)
            return channel;
    }
    struct channel *channel = cor_alloc(sizeof *channel);
    channel->connection = connection;
    channel->traffic = traffic;
    cor_multi_init(&channel->multi, connection->loop, on_finished);
    cor_timer_init(&channel->checkup, connection->loop, on_checkup, channel);
    cor_vec_push(&connection->channels, channel);
    return channel;
}

static struct cor_connection *connection_of(struct cor_transport *transport)
{
    return cor_container_of(transport, struct cor_connection, transport);
}

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    enum traffic traffic = request->is_watch ? WATCHES : request->is_urgent ? URGENT : ORDINARY;
    struct channel *channel = channel_for(connection_of(transport), traffic);
    if (channel->transfers.len == 0) {
        postpone_probe(channel);
        cor_timer_hasten(&channel->checkup, QUIET_MS);
    }
    return start_on(channel, request);
}

static bool refresh_credentials(struct cor_transport *transport)
{
    return cor_credentials_refresh(&connection_of(transport)->credentials);
}

static bool configure(struct cor_connection *connection,
                      const struct cor_kubeconfig_options *options, struct cor_error *err)
{
    cor_auto(cor_kubeconfig) config = cor_kubeconfig_new(options, err);
    if (!config || !cor_endpoint_load(&connection->endpoint, config, err))
        return false;
    connection->ns = cor_str_copy(cor_stanza_str(&config->context, "namespace") ?: "default");

    if (connection->endpoint.is_https)
        return cor_credentials_load(&connection->credentials, connection->loop, config, err);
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
    connection->transport = (struct cor_transport){start, cancel, refresh_credentials};
    connection->loop = loop;
    return configure(connection, options, err) ? cor_take(&connection) : NULL;
}

void cor_connection_free(struct cor_connection *connection)
{
    if (!connection)
        return;
    cor_vec_each (struct channel, channel, &connection->channels)
        channel_free(channel);
    cor_vec_release(&connection->channels);
    while (connection->spares.len > 0)
        transfer_free(transfer_at(cor_chain_shift(&connection->spares)));

    cor_warnings_release(&connection->warnings);
    cor_credentials_release(&connection->credentials);
    cor_endpoint_release(&connection->endpoint);
    free(connection->ns);
    free(connection);
    curl_global_cleanup();
}

struct cor_transport *cor_connection_transport(struct cor_connection *connection)
{
    return &connection->transport;
}

const char *cor_connection_server(const struct cor_connection *connection)
{
    return connection->endpoint.url;
}

const char *cor_connection_namespace(const struct cor_connection *connection)
{
    return connection->ns;
}
