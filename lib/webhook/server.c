#include "webhook/server.h"

#include "base/log.h"
#include "webhook/cert_rotator.h"
#include "webhook/cert_watcher.h"
#include "webhook/handler.h"

#include <stdlib.h>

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
    struct cor_vec keepers;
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
    cor_auto(cor_identity) identity = cor_identity_new(chain, key, err);
    if (!identity)
        return false;
    cor_http_server_present(webhook_server->server, identity);
    webhook_server->has_certificate = true;
    cor_log_info("certificate loaded");
    return true;
}

static void on_kept_pair(void *arg, const char *chain, const char *key)
{
    struct cor_webhook_server *webhook_server = arg;
    struct cor_error err;
    webhook_server->kept.reads++;
    if (present(webhook_server, chain, key, &err))
        return;
    webhook_server->kept.failures++;
    cor_log_warn("cannot use the Secret's certificate", "error", err.message);
}

static void add_keeper(struct cor_webhook_server *webhook_server,
                       const struct cor_webhook_server_options *options,
                       const struct cor_webhook *webhook)
{
    struct cor_cert_rotator_options keeping = {
        .loop = options->loop,
        .client = options->client,
        .ns = options->secret_ns,
        .webhook = webhook,
        .site = options->site,
        .on_pair = on_kept_pair,
        .arg = webhook_server,
    };
    cor_vec_push(&webhook_server->keepers, cor_cert_rotator_new(&keeping));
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
        add_keeper(webhook_server, options, controller->webhook);
    cor_log_info("serving webhook", "address", cor_http_server_address(webhook_server->server),
                 "path", controller->webhook->path);
}

static bool follow_files(struct cor_webhook_server *webhook_server,
                         const struct cor_webhook_server_options *options, struct cor_error *err)
{
    struct cor_cert_watcher_options supplying = {
        .loop = options->loop,
        .cert_file = options->cert_file,
        .key_file = options->key_file,
        .take = present,
        .arg = webhook_server,
    };
    webhook_server->watcher = cor_cert_watcher_new(&supplying, err);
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
    cor_vec_each (struct cor_cert_rotator, rotator, &webhook_server->keepers)
        cor_cert_rotator_free(rotator);
    cor_vec_release(&webhook_server->keepers);

    cor_http_server_free(webhook_server->server);
    cor_vec_each (struct cor_handler, handler, &webhook_server->handlers)
        cor_handler_free(handler);
    cor_vec_release(&webhook_server->handlers);
    free(webhook_server);
}

void cor_webhook_server_lead(struct cor_webhook_server *webhook_server)
{
    cor_vec_each (struct cor_cert_rotator, rotator, &webhook_server->keepers)
        cor_cert_rotator_lead(rotator);
}

bool cor_webhook_server_is_ready(const struct cor_webhook_server *webhook_server)
{
    cor_vec_each (const struct cor_cert_rotator, rotator, &webhook_server->keepers) {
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
