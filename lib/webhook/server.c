#include "webhook/server.h"

#include "base/log.h"
#include "server/http.h"
#include "webhook/admission.h"
#include "webhook/cert_rotator.h"
#include "webhook/cert_watcher.h"

#include <stdlib.h>

enum {
    BODY_LIMIT = 8 << 20, /* an update carries two objects, of up to 3 MiB each */
};

#define MEDIA_TYPE "application/json"

static const struct cor_metric requests = {
    .name = "controller_runtime_webhook_requests_total",
    .help = "Admission requests, by the HTTP status of the reply.",
    .labels = COR_STRINGS("code", "webhook"),
};

static const struct cor_metric in_flight = {
    .name = "controller_runtime_webhook_requests_in_flight",
    .help = "Admission requests that are being received or answered.",
    .labels = COR_STRINGS("webhook"),
};

static const struct cor_metric latency = {
    .name = "controller_runtime_webhook_latency_seconds",
    .help = "The time from an admission request's headers to the end of its reply.",
    .labels = COR_STRINGS("webhook"),
};

/*
 * Prometheus' default buckets, after three finer ones. Without those, every review would fall in
 * the first.
 */
static const struct cor_buckets latency_buckets = {
    {0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10}};

/* The idle limit must be over the API server's 90 s: see `usual_limits` in server/http.c. */
static const struct cor_http_limits limits = {
    .connections = 128,
    .transfer_ms = 10000,
    .idle_ms = 95000,
};

static const struct cor_metric certificate_reads = {
    .name = "certwatcher_read_certificate_total",
    .help = "Attempts to read the webhooks' certificate.",
};

static const struct cor_metric certificate_failures = {
    .name = "certwatcher_read_certificate_errors_total",
    .help = "Those attempts that gave no usable certificate.",
};

static const unsigned statuses[] = {200, 400, 411, 413, 415, 503};

/* One webhook's path. */
struct handler {
    struct cor_webhook_validator validator;
    struct cor_cert_rotator *rotator; /* NULL if the certificate comes from files */
    uint64_t in_flight;
    uint64_t replies[COR_COUNT(statuses)];
    struct cor_histogram latency;
};

struct cor_webhook_server {
    struct cor_http_server *http;
    struct cor_vec handlers;
    bool has_certificate;
    struct cor_cert_watcher *watcher; /* NULL if the certificate comes from a rotator */
    struct cor_read_counts counts;    /* of the files, or of the pairs from rotators */
};

static void on_request(void *arg, struct cor_http_request *request)
{
    const struct handler *handler = arg;
    struct cor_error err;
    cor_auto_buf text = {0};
    cor_auto(cor_admission_review) admission =
        cor_admission_review_new(cor_http_body(request), &err);
    if (!admission) {
        cor_buf_printf(&text, "%s\n", err.message);
        cor_http_respond_text(request, 400, text.data);
        return;
    }

    cor_auto(cor_verdict) verdict = cor_webhook_verdict_new(&handler->validator, admission);
    cor_verdict_write(&text, verdict, admission->uid);
    cor_auto(cor_http_reply) reply = cor_http_reply_new(200, MEDIA_TYPE, &text);

    /* While we shut down, make the API server connect afresh, to another replica. Otherwise it
     * would keep using this connection until our exit broke one of its requests. */
    if (cor_manager_is_stopping(handler->validator.manager))
        cor_http_reply_hang_up(reply);
    cor_http_respond(request, reply);
}

static void on_begin(void *arg)
{
    struct handler *handler = arg;
    handler->in_flight++;
}

static void on_end(void *arg, unsigned status, double seconds)
{
    struct handler *handler = arg;
    handler->in_flight--;
    for (size_t i = 0; i < COR_COUNT(statuses); i++)
        handler->replies[i] += statuses[i] == status;
    if (status)
        cor_histogram_observe(&handler->latency, &latency_buckets, seconds);
}

static bool is_on(const struct cor_controller *controller, const json_t *settings)
{
    return controller->webhook && cor_has(settings, controller->webhook->flag->name);
}

bool cor_webhook_server_is_needed(const struct cor_manager_options *running)
{
    for (const struct cor_controller *const *each = running->controllers; *each; each++) {
        if (is_on(*each, running->settings))
            return true;
    }
    return false;
}

static bool load_pair(void *arg, const char *chain, const char *key, struct cor_error *err)
{
    struct cor_webhook_server *server = arg;
    struct cor_tls_cert *cert = cor_tls_cert_new(chain, key, err);
    if (!cert)
        return false;
    cor_http_server_set_cert(server->http, cert);
    server->has_certificate = true;
    cor_log_info("certificate loaded");
    return true;
}

static void on_rotated_pair(void *arg, const char *chain, const char *key)
{
    struct cor_webhook_server *server = arg;
    struct cor_error err;
    server->counts.reads++;
    if (load_pair(server, chain, key, &err))
        return;
    server->counts.failures++;
    cor_log_warn("cannot use the Secret's certificate", "error", err.message);
}

static void add_webhook(struct cor_webhook_server *server,
                        const struct cor_webhook_server_options *options,
                        const struct cor_controller *controller)
{
    struct handler *handler = cor_alloc(sizeof *handler);
    handler->validator = (struct cor_webhook_validator){
        .manager = options->manager,
        .controller = controller,
        .own_ns = options->exempt_ns,
        .namespaces = options->running->namespaces,
    };
    cor_vec_push(&server->handlers, handler);

    struct cor_http_route route = {
        .method = "POST",
        .path = controller->webhook->path,
        .body_limit = BODY_LIMIT,
        .media_type = MEDIA_TYPE,
        .handle = on_request,
        .arg = handler,
        .on_begin = on_begin,
        .on_end = on_end,
    };
    cor_http_server_route(server->http, &route);

    if (!server->watcher)
        handler->rotator = cor_cert_rotator_new(&(struct cor_cert_rotator_options){
            .loop = options->loop,
            .client = options->client,
            .ns = options->secret_ns,
            .webhook = controller->webhook,
            .client_config = options->client_config,
            .on_pair = on_rotated_pair,
            .arg = server,
        });
    cor_log_info("serving webhook", "address", cor_http_server_address(server->http), "path",
                 route.path);
}

static bool watch_files(struct cor_webhook_server *server,
                        const struct cor_webhook_server_options *options, struct cor_error *err)
{
    struct cor_cert_watcher_options watching = {
        .loop = options->loop,
        .cert_file = options->cert_file,
        .key_file = options->key_file,
        .take = load_pair,
        .arg = server,
        .counts = &server->counts,
    };
    server->watcher = cor_cert_watcher_new(&watching, err);
    return server->watcher;
}

struct cor_webhook_server *cor_webhook_server_new(const struct cor_webhook_server_options *options,
                                                  struct cor_error *err)
{
    cor_auto(cor_webhook_server) server = cor_alloc(sizeof *server);
    struct cor_http_options serving = {options->address, &limits, .is_secure = true};
    server->http = cor_http_server_new(options->loop, &serving, err);
    if (!server->http || (options->cert_file && !watch_files(server, options, err))) {
        cor_wrap(err, "cannot serve webhooks");
        return NULL;
    }

    const struct cor_manager_options *running = options->running;
    for (const struct cor_controller *const *each = running->controllers; *each; each++) {
        if (is_on(*each, running->settings))
            add_webhook(server, options, *each);
    }
    if (!running->is_standby)
        cor_webhook_server_lead(server);
    return cor_take(&server);
}

void cor_webhook_server_free(struct cor_webhook_server *server)
{
    if (!server)
        return;
    cor_cert_watcher_free(server->watcher);
    cor_http_server_free(server->http); /* which calls the handlers' on_end() */
    cor_vec_each (struct handler, handler, &server->handlers) {
        cor_cert_rotator_free(handler->rotator);
        free(handler);
    }
    cor_vec_release(&server->handlers);
    free(server);
}

void cor_webhook_server_lead(struct cor_webhook_server *server)
{
    cor_vec_each (struct handler, handler, &server->handlers) {
        if (handler->rotator)
            cor_cert_rotator_lead(handler->rotator);
    }
}

void cor_webhook_server_stand_by(struct cor_webhook_server *server)
{
    cor_vec_each (struct handler, handler, &server->handlers) {
        if (handler->rotator)
            cor_cert_rotator_stand_by(handler->rotator);
    }
}

bool cor_webhook_server_is_ready(const struct cor_webhook_server *server)
{
    cor_vec_each (const struct handler, handler, &server->handlers) {
        if (handler->rotator && cor_cert_rotator_awaits_leader(handler->rotator))
            return true;
    }
    return server->has_certificate;
}

static void measure(const struct handler *handler, struct cor_page *page)
{
    const char *path = handler->validator.controller->webhook->path;
    for (size_t i = 0; i < COR_COUNT(statuses); i++) {
        cor_auto_free char *code = cor_format("%u", statuses[i]);
        cor_page_counter(page, &requests, COR_STRINGS(code, path), (double)handler->replies[i]);
    }
    cor_page_gauge(page, &in_flight, COR_STRINGS(path), (double)handler->in_flight);
    cor_page_histogram(page, &latency, COR_STRINGS(path), &latency_buckets, &handler->latency);
}

void cor_webhook_server_measure(const struct cor_webhook_server *server, struct cor_page *page)
{
    cor_vec_each (const struct handler, handler, &server->handlers)
        measure(handler, page);

    cor_page_counter(page, &certificate_reads, NULL, (double)server->counts.reads);
    cor_page_counter(page, &certificate_failures, NULL, (double)server->counts.failures);
}
