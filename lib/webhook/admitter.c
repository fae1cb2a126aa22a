#include "webhook/admitter.h"

#include "base/log.h"
#include "webhook/handler.h"
#include "webhook/keeper.h"
#include "webhook/supplier.h"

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

struct cor_admitter {
    struct cor_http_server *server;
    struct cor_vec handlers;
    bool has_certificate;

    /* The certificate comes from the one or the others. */
    struct cor_supplier *supplier;
    struct cor_vec keepers;
    struct cor_read_counts kept; /* the pairs that keepers have handed over */
};

static bool is_on(const struct cor_controller *controller, const json_t *settings)
{
    return controller->webhook && cor_has(settings, controller->webhook->flag->name);
}

bool cor_admitter_is_needed(const struct cor_runtime_options *running)
{
    for (const struct cor_controller *const *each = running->controllers; *each; each++) {
        if (is_on(*each, running->settings))
            return true;
    }
    return false;
}

static bool present(void *arg, const char *chain, const char *key, struct cor_error *err)
{
    struct cor_admitter *admitter = arg;
    cor_auto(cor_identity) identity = cor_identity_new(chain, key, err);
    if (!identity)
        return false;
    cor_http_server_present(admitter->server, identity);
    admitter->has_certificate = true;
    cor_log_info("certificate loaded");
    return true;
}

static void on_kept_pair(void *arg, const char *chain, const char *key)
{
    struct cor_admitter *admitter = arg;
    struct cor_error err;
    admitter->kept.reads++;
    if (present(admitter, chain, key, &err))
        return;
    admitter->kept.failures++;
    cor_log_warn("cannot use the Secret's certificate", "error", err.message);
}

static void add_keeper(struct cor_admitter *admitter, const struct cor_admitter_options *options,
                       const struct cor_webhook *webhook)
{
    struct cor_keeper_options keeping = {
        .loop = options->loop,
        .client = options->client,
        .ns = options->secret_ns,
        .webhook = webhook,
        .site = options->site,
        .on_pair = on_kept_pair,
        .arg = admitter,
    };
    cor_vec_push(&admitter->keepers, cor_keeper_new(&keeping));
}

static void add_webhook(struct cor_admitter *admitter, const struct cor_admitter_options *options,
                        const struct cor_controller *controller)
{
    struct cor_judge judge = {
        .runtime = options->runtime,
        .controller = controller,
        .own_ns = options->exempt_ns,
        .namespaces = options->running->namespaces,
    };
    cor_vec_push(&admitter->handlers, cor_handler_new(admitter->server, &judge));
    if (!admitter->supplier)
        add_keeper(admitter, options, controller->webhook);
    cor_log_info("serving webhook", "address", cor_http_server_address(admitter->server), "path",
                 controller->webhook->path);
}

static bool follow_files(struct cor_admitter *admitter, const struct cor_admitter_options *options,
                         struct cor_error *err)
{
    struct cor_supplier_options supplying = {
        .loop = options->loop,
        .cert_file = options->cert_file,
        .key_file = options->key_file,
        .take = present,
        .arg = admitter,
    };
    admitter->supplier = cor_supplier_new(&supplying, err);
    return admitter->supplier;
}

struct cor_admitter *cor_admitter_new(const struct cor_admitter_options *options,
                                      struct cor_error *err)
{
    cor_auto(cor_admitter) admitter = cor_alloc(sizeof *admitter);
    struct cor_http_options serving = {options->address, &limits, .is_secure = true};
    admitter->server = cor_http_server_new(options->loop, &serving, err);
    if (!admitter->server || (options->cert_file && !follow_files(admitter, options, err))) {
        cor_wrap(err, "cannot serve webhooks");
        return NULL;
    }

    const struct cor_runtime_options *running = options->running;
    for (const struct cor_controller *const *each = running->controllers; *each; each++) {
        if (is_on(*each, running->settings))
            add_webhook(admitter, options, *each);
    }
    if (!running->is_standby)
        cor_admitter_lead(admitter);
    return cor_take(&admitter);
}

void cor_admitter_free(struct cor_admitter *admitter)
{
    if (!admitter)
        return;
    cor_supplier_free(admitter->supplier);
    cor_vec_each (struct cor_keeper, keeper, &admitter->keepers)
        cor_keeper_free(keeper);
    cor_vec_release(&admitter->keepers);

    cor_http_server_free(admitter->server);
    cor_vec_each (struct cor_handler, handler, &admitter->handlers)
        cor_handler_free(handler);
    cor_vec_release(&admitter->handlers);
    free(admitter);
}

void cor_admitter_lead(struct cor_admitter *admitter)
{
    cor_vec_each (struct cor_keeper, keeper, &admitter->keepers)
        cor_keeper_lead(keeper);
}

bool cor_admitter_is_ready(const struct cor_admitter *admitter)
{
    cor_vec_each (const struct cor_keeper, keeper, &admitter->keepers) {
        if (cor_keeper_awaits_leader(keeper))
            return true;
    }
    return admitter->has_certificate;
}

void cor_admitter_measure(const struct cor_admitter *admitter, struct cor_page *page)
{
    cor_vec_each (const struct cor_handler, handler, &admitter->handlers)
        cor_handler_measure(handler, page);

    struct cor_read_counts counts =
        admitter->supplier ? cor_supplier_counts(admitter->supplier) : admitter->kept;
    cor_page_counter(page, &certificate_reads, NULL, (double)counts.reads);
    cor_page_counter(page, &certificate_failures, NULL, (double)counts.failures);
}
