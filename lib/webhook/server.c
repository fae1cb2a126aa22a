#include "webhook/server.h"

#include "base/log.h"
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

/* Prometheus' default buckets, after three of our own: a review would always be in their first. */
static const struct cor_buckets latency_buckets = {
    {0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10}};

static const unsigned statuses[] = {200, 400, 411, 413, 415, 503};

struct cor_handler {
    struct cor_validator validator;
    uint64_t in_flight;
    uint64_t replies[COR_COUNT(statuses)];
    struct cor_histogram latency;
};

static void answer(const struct cor_handler *handler, struct cor_http_request *request,
                   struct cor_admission_review *admission)
{
    cor_auto(cor_verdict) verdict = cor_validator_verdict_new(&handler->validator, admission);
    cor_auto_buf text = {0};
    cor_verdict_write(&text, verdict, cor_admission_review_uid(admission));

    /* The API server would stay on its connection to us until our exit broke a request. */
    cor_auto(cor_http_reply) reply = cor_http_reply_new(200, MEDIA_TYPE, &text);
    if (cor_manager_is_stopping(handler->validator.manager))
        cor_http_reply_hang_up(reply);
    cor_http_respond(request, reply);
}

static void on_request(void *handler, struct cor_http_request *request)
{
    struct cor_error err;
    cor_auto(cor_admission_review) admission =
        cor_admission_review_new(cor_http_body(request), &err);
    if (admission) {
        answer(handler, request, admission);
        return;
    }
    cor_auto_free char *text = cor_format("%s\n", err.message);
    cor_http_respond_text(request, 400, text);
}

static void on_begin(void *arg)
{
    struct cor_handler *handler = arg;
    handler->in_flight++;
}

static void on_end(void *arg, unsigned status, double seconds)
{
    struct cor_handler *handler = arg;
    handler->in_flight--;
    for (size_t i = 0; i < COR_COUNT(statuses); i++)
        handler->replies[i] += statuses[i] == status;
    if (status)
        cor_histogram_observe(&handler->latency, &latency_buckets, seconds);
}

struct cor_handler *cor_handler_new(struct cor_http_server *server,
                                    const struct cor_validator *validator)
{
    struct cor_handler *handler = cor_alloc(sizeof *handler);
    handler->validator = *validator;
    struct cor_http_route route = {
        .method = "POST",
        .path = validator->controller->webhook->path,
        .body_limit = BODY_LIMIT,
        .media_type = MEDIA_TYPE,
        .handle = on_request,
        .arg = handler,
        .on_begin = on_begin,
        .on_end = on_end,
    };
    cor_http_server_route(server, &route);
    return handler;
}

void cor_handler_free(struct cor_handler *handler)
{
    free(handler);
}

void cor_handler_measure(const struct cor_handler *handler, struct cor_page *page)
{
    const char *path = handler->validator.controller->webhook->path;
    for (size_t i = 0; i < COR_COUNT(statuses); i++) {
        cor_auto_free char *code = cor_format("%u", statuses[i]);
        cor_page_counter(page, &requests, COR_STRINGS(code, path), (double)handler->replies[i]);
    }
    cor_page_gauge(page, &in_flight, COR_STRINGS(path), (double)handler->in_flight);
    cor_page_histogram(page, &latency, COR_STRINGS(path), &latency_buckets, &handler->latency);
}

/* The API server closes an idle connection after 90 s. If we were first, a review could cross that.
 */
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

struct cor_webhook_server {
    struct cor_http_server *server;
    struct cor_vec handlers;
    bool has_certificate;

    /* The certificate comes from the one or the others. */
    struct cor_cert_watcher *watcher;
    struct cor_vec rotators;
    struct cor_read_counts kept; /* the pairs that keepers have handed over */
};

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

static bool present(void *arg, const char *chain, const char *key, struct cor_error *err)
{
    struct cor_webhook_server *webhook_server = arg;
    cor_auto(cor_tls_cert) cert = cor_tls_cert_new(chain, key, err);
    if (!cert)
        return false;
    cor_http_server_set_cert(webhook_server->server, cert);
    webhook_server->has_certificate = true;
    cor_log_info("certificate loaded");
    return true;
}

static void on_rotated_pair(void *arg, const char *chain, const char *key)
{
    struct cor_webhook_server *webhook_server = arg;
    struct cor_error err;
    webhook_server->kept.reads++;
    if (present(webhook_server, chain, key, &err))
        return;
    webhook_server->kept.failures++;
    cor_log_warn("cannot use the Secret's certificate", "error", err.message);
}

static void add_rotator(struct cor_webhook_server *webhook_server,
                        const struct cor_webhook_server_options *options,
                        const struct cor_webhook *webhook)
{
    struct cor_cert_rotator_options rotating = {
        .loop = options->loop,
        .client = options->client,
        .ns = options->secret_ns,
        .webhook = webhook,
        .client_config = options->client_config,
        .on_pair = on_rotated_pair,
        .arg = webhook_server,
    };
    cor_vec_push(&webhook_server->rotators, cor_cert_rotator_new(&rotating));
}

static void add_webhook(struct cor_webhook_server *webhook_server,
                        const struct cor_webhook_server_options *options,
                        const struct cor_controller *controller)
{
    struct cor_validator validator = {
        .manager = options->manager,
        .controller = controller,
        .own_ns = options->exempt_ns,
        .namespaces = options->running->namespaces,
    };
    cor_vec_push(&webhook_server->handlers, cor_handler_new(webhook_server->server, &validator));
    if (!webhook_server->watcher)
        add_rotator(webhook_server, options, controller->webhook);
    cor_log_info("serving webhook", "address", cor_http_server_address(webhook_server->server),
                 "path", controller->webhook->path);
}

static bool follow_files(struct cor_webhook_server *webhook_server,
                         const struct cor_webhook_server_options *options, struct cor_error *err)
{
    struct cor_cert_watcher_options watching = {
        .loop = options->loop,
        .cert_file = options->cert_file,
        .key_file = options->key_file,
        .take = present,
        .arg = webhook_server,
    };
    webhook_server->watcher = cor_cert_watcher_new(&watching, err);
    return webhook_server->watcher;
}

struct cor_webhook_server *cor_webhook_server_new(const struct cor_webhook_server_options *options,
                                                  struct cor_error *err)
{
    cor_auto(cor_webhook_server) webhook_server = cor_alloc(sizeof *webhook_server);
    struct cor_http_options serving = {options->address, &limits, .is_secure = true};
    webhook_server->server = cor_http_server_new(options->loop, &serving, err);
    if (!webhook_server->server ||
        (options->cert_file && !follow_files(webhook_server, options, err))) {
        cor_wrap(err, "cannot serve webhooks");
        return NULL;
    }

    const struct cor_manager_options *running = options->running;
    for (const struct cor_controller *const *each = running->controllers; *each; each++) {
        if (is_on(*each, running->settings))
            add_webhook(webhook_server, options, *each);
    }
    if (!running->is_standby)
        cor_webhook_server_lead(webhook_server);
    return cor_take(&webhook_server);
}

void cor_webhook_server_free(struct cor_webhook_server *webhook_server)
{
    if (!webhook_server)
        return;
    cor_cert_watcher_free(webhook_server->watcher);
    cor_vec_each (struct cor_cert_rotator, rotator, &webhook_server->rotators)
        cor_cert_rotator_free(rotator);
    cor_vec_release(&webhook_server->rotators);

    cor_http_server_free(webhook_server->server);
    cor_vec_each (struct cor_handler, handler, &webhook_server->handlers)
        cor_handler_free(handler);
    cor_vec_release(&webhook_server->handlers);
    free(webhook_server);
}

void cor_webhook_server_lead(struct cor_webhook_server *webhook_server)
{
    cor_vec_each (struct cor_cert_rotator, rotator, &webhook_server->rotators)
        cor_cert_rotator_lead(rotator);
}

bool cor_webhook_server_is_ready(const struct cor_webhook_server *webhook_server)
{
    cor_vec_each (const struct cor_cert_rotator, rotator, &webhook_server->rotators) {
        if (cor_cert_rotator_awaits_leader(rotator))
            return true;
    }
    return webhook_server->has_certificate;
}

void cor_webhook_server_measure(const struct cor_webhook_server *webhook_server,
                                struct cor_page *page)
{
    cor_vec_each (const struct cor_handler, handler, &webhook_server->handlers)
        cor_handler_measure(handler, page);

    struct cor_read_counts counts = webhook_server->watcher
                                        ? cor_cert_watcher_counts(webhook_server->watcher)
                                        : webhook_server->kept;
    cor_page_counter(page, &certificate_reads, NULL, (double)counts.reads);
    cor_page_counter(page, &certificate_failures, NULL, (double)counts.failures);
}
