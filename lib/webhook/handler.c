#include "webhook/handler.h"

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
                   struct cor_admission_review *envelope)
{
    cor_auto(cor_verdict) verdict = cor_validator_verdict_new(&handler->validator, envelope);
    cor_auto_buf text = {0};
    cor_verdict_write(&text, verdict, cor_admission_review_uid(envelope));

    /* The API server would stay on its connection to us until our exit broke a request. */
    cor_auto(cor_http_reply) reply = cor_http_reply_new(200, MEDIA_TYPE, &text);
    if (cor_manager_is_stopping(handler->validator.manager))
        cor_http_reply_hang_up(reply);
    cor_http_answer(request, reply);
}

static void on_request(void *handler, struct cor_http_request *request)
{
    struct cor_error err;
    cor_auto(cor_admission_review) envelope =
        cor_admission_review_new(cor_http_body(request), &err);
    if (envelope) {
        answer(handler, request, envelope);
        return;
    }
    cor_auto_free char *text = cor_format("%s\n", err.message);
    cor_http_answer_text(request, 400, text);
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
