#include "webhook/cert_rotator.h"

#include "base/log.h"
#include "base/text.h"
#include "cache/object_informer.h"
#include "client/resource.h"
#include "client/status.h"
#include "object/builtin.h"
#include "webhook/secret.h"

#include <coracle/timestamp.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* A rate limit, in case another controller undoes each of our writes. */
    WRITE_BURST = 20,
    WRITE_INTERVAL_MS = 30000,

    /*
     * How soon to look again while we wait for the leader's write, or our own. No event may come:
     * a certificate that is not valid yet becomes usable by time alone.
     */
    RECHECK_MS = 60000,
};

/* The Secret is kept whole, because an update sends it back. */
static const char *const secret_fields[] = {"*", NULL};
static const char *const configuration_fields[] = {
    "metadata.annotations[" COR_INJECTION_ANNOTATION "]",
    "webhooks.name",
    "webhooks.clientConfig",
    NULL,
};

static const char *const done_messages[] = {
    [COR_ROTATION_ISSUE] = "issued a certificate",
    [COR_ROTATION_PREPARE] = "issued the next certificate",
    [COR_ROTATION_TRUST] = "updated the caBundle",
    [COR_ROTATION_PROMOTE] = "moved on to the next certificate",
};

struct watched {
    const struct cor_kind *kind;
    struct cor_key key;
    struct cor_object_informer *informer;
};

struct cor_cert_rotator {
    struct cor_cert_rotator_options options;
    char *secret_name;
    struct watched secret;
    struct watched configuration; /* with an informer only while we lead */
    struct cor_timer timer;       /* for reconcile() */

    struct cor_sha256 served; /* of the certificate last handed over */
    const char *logged_fault;
    bool needs_new_pair;

    struct cor_call *write;
    enum cor_rotation_action action; /* of the latest write */
    uint64_t bucket_full_ms;         /* a token bucket: each write adds WRITE_INTERVAL_MS */
    uint64_t retry_ms;               /* no write starts before this */
    struct cor_backoff backoff;
    struct cor_error failure; /* of the latest write */
};

static bool is_leading(const struct cor_cert_rotator *rotator)
{
    return rotator->configuration.informer;
}

/* What the latest write was sent to. */
static const struct watched *target_of(const struct cor_cert_rotator *rotator)
{
    return rotator->action == COR_ROTATION_TRUST ? &rotator->configuration : &rotator->secret;
}

/* An admission policy may quote the Secret that it refuses. */
static const char *without_keys(const char *message)
{
    return cor_has_pem(message) ? "refused, with a message that quotes the Secret" : message;
}

/* A conflict is not logged. Somebody else wrote first, and the watch will bring us their write. */
static void fail(struct cor_cert_rotator *rotator, const struct cor_error *err)
{
    struct cor_loop *loop = rotator->options.loop;
    const char *message = without_keys(err->message);
    if (!cor_status_is_race(err) && !cor_str_equal(message, rotator->failure.message))
        cor_log_warn("cannot keep the webhook's certificate; retrying", "kind",
                     target_of(rotator)->kind->name, "name", target_of(rotator)->key.name, "error",
                     message);
    cor_fail(&rotator->failure, err->code, "%s", message);
    rotator->retry_ms = cor_loop_now_ms(loop) + cor_backoff_next_ms(&rotator->backoff, loop);
    cor_timer_start(&rotator->timer, 0);
}

static void on_written(void *arg, const struct cor_response *response)
{
    struct cor_cert_rotator *rotator = arg;
    rotator->write = NULL;
    if (response->error.code != COR_OK) {
        fail(rotator, &response->error);
        return;
    }
    cor_log_info(done_messages[rotator->action], "kind", target_of(rotator)->kind->name, "name",
                 target_of(rotator)->key.name);
    rotator->failure = (struct cor_error){0};
    rotator->bucket_full_ms =
        MAX(rotator->bucket_full_ms, cor_loop_now_ms(rotator->options.loop)) + WRITE_INTERVAL_MS;
    cor_object_informer_learn(target_of(rotator)->informer, response);
    cor_timer_start(&rotator->timer, 0);
}

/*
 * Unless it creates the Secret, `body` has the resource version on which the action was decided. If
 * the object has changed since, the write fails with a conflict and we decide again.
 */
static bool send_write(struct cor_cert_rotator *rotator, enum cor_operation operation,
                       const json_t *body, struct cor_error *err)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, body);
    struct cor_request request = {
        .body = text.data,
        .body_len = text.len,
        .on_done = on_written,
        .arg = rotator,
    };
    rotator->write = cor_operation_send(rotator->options.client, operation,
                                        cor_object_informer_resource(target_of(rotator)->informer),
                                        target_of(rotator)->key, request, err);
    return rotator->write != NULL;
}

static bool issue_into(json_t *secret, enum cor_slot slot, const struct cor_rotation_input *input,
                       struct cor_error *err)
{
    json_auto_t *hosts = cor_webhook_hosts_new(input->client_config);
    cor_auto_issued issued = {0};
    if (!cor_issue(&issued, hosts, input->now, err))
        return false;
    cor_tls_secret_store(secret, slot, &issued, input->now);
    return true;
}

static bool start_action(struct cor_cert_rotator *rotator, enum cor_rotation_action action,
                         const struct cor_rotation_input *input, struct cor_error *err)
{
    rotator->action = action;
    if (action == COR_ROTATION_TRUST) {
        json_auto_t *patch = cor_rotation_trust_patch_new(input);
        return send_write(rotator, COR_OP_STRATEGIC_MERGE, patch, err);
    }

    json_auto_t *secret = cor_copy(input->secret) ?: cor_tls_secret_new(rotator->secret.key);
    enum cor_slot slot = action == COR_ROTATION_PREPARE ? COR_SLOT_NEXT : COR_SLOT_SERVED;
    if (action == COR_ROTATION_PROMOTE)
        cor_tls_secret_promote(secret, input->now);
    else if (!issue_into(secret, slot, input, err))
        return false;
    return send_write(rotator, input->secret ? COR_OP_REPLACE : COR_OP_CREATE, secret, err);
}

/* How long the rate limit and the backoff keep the next write waiting. */
static uint64_t pause_ms(const struct cor_cert_rotator *rotator)
{
    uint64_t now_ms = cor_loop_now_ms(rotator->options.loop);
    uint64_t allowed_ms =
        rotator->bucket_full_ms - MIN(rotator->bucket_full_ms, WRITE_BURST * WRITE_INTERVAL_MS);
    return MAX(MAX(allowed_ms, rotator->retry_ms), now_ms) - now_ms;
}

static bool may_write(const struct cor_cert_rotator *rotator)
{
    return is_leading(rotator) && !rotator->write &&
           !cor_object_informer_is_stale(rotator->secret.informer) &&
           !cor_object_informer_is_stale(rotator->configuration.informer);
}

static void act(struct cor_cert_rotator *rotator, const struct cor_rotation *rotation,
                const struct cor_rotation_input *input)
{
    if (rotation->action == COR_ROTATION_NONE) {
        cor_timer_start(&rotator->timer, (uint64_t)rotation->wait_s * 1000);
        return;
    }
    uint64_t wait_ms = may_write(rotator) ? pause_ms(rotator) : RECHECK_MS;
    struct cor_error err;
    if (wait_ms > 0)
        cor_timer_start(&rotator->timer, wait_ms);
    else if (!start_action(rotator, rotation->action, input, &err))
        fail(rotator, &err);
}

static void serve_pair(struct cor_cert_rotator *rotator, const json_t *secret, int64_t expiry)
{
    cor_auto_free char *certificate = cor_tls_secret_certificate_new(secret, COR_SLOT_SERVED);
    struct cor_sha256 digest = cor_sha256(certificate, strlen(certificate));
    if (cor_str_equal(digest.hex, rotator->served.hex))
        return;
    rotator->served = digest;
    cor_log_info("found a certificate to serve", "secret", rotator->secret_name, "expires",
                 cor_timestamp(expiry).text);
    cor_auto_free char *key = cor_tls_secret_key_new(secret, COR_SLOT_SERVED);
    rotator->options.on_pair(rotator->options.arg, certificate, key);
}

/* Every installation starts without a Secret, so that alone is no warning. */
static void log_fault(struct cor_cert_rotator *rotator, const json_t *secret, const char *fault)
{
    if (fault && fault != rotator->logged_fault)
        cor_log(secret ? COR_LOG_WARN : COR_LOG_INFO,
                COR_STRINGS("waiting for a usable certificate", "secret", rotator->secret_name,
                            "reason", fault, "hint",
                            secret && !cor_tls_secret_is_ours(secret)
                                ? "the Secret is not ours to write: mend it, or delete it"
                                : NULL));
    rotator->logged_fault = fault;
}

static void reconcile(void *arg)
{
    struct cor_cert_rotator *rotator = arg;
    if (!cor_object_informer_is_known(rotator->secret.informer))
        return;

    const struct cor_object_informer *informer = rotator->configuration.informer;
    json_auto_t *secret = cor_object_informer_object_new(rotator->secret.informer);
    json_auto_t *configuration = informer ? cor_object_informer_object_new(informer) : NULL;
    struct cor_rotation_input input = {
        .client_config = &rotator->options.client_config,
        .webhook = rotator->options.webhook->name,
        .now = cor_loop_unix_seconds(rotator->options.loop),
        .secret = secret,
        .knows_configuration = informer && cor_object_informer_is_known(informer),
        .configuration = configuration,
        .configuration_age_s =
            informer ? (int64_t)(cor_object_informer_age_ms(informer) / 1000) : 0,
    };
    struct cor_rotation rotation = cor_rotation_decide(&input);
    rotator->needs_new_pair = rotation.needs_new_pair;
    log_fault(rotator, secret, rotation.fault);
    if (!rotation.fault)
        serve_pair(rotator, secret, rotation.expiry);
    act(rotator, &rotation, &input);
}

static struct watched watch(struct cor_cert_rotator *rotator, const struct cor_kind *kind,
                            struct cor_key key, const char *const *fields)
{
    struct cor_object_informer_options options = {
        .loop = rotator->options.loop,
        .client = rotator->options.client,
        .kind = kind,
        .key = key,
        .fields = fields,
        .wakeup = &rotator->timer,
    };
    return (struct watched){kind, key, cor_object_informer_new(&options)};
}

struct cor_cert_rotator *cor_cert_rotator_new(const struct cor_cert_rotator_options *options)
{
    struct cor_cert_rotator *rotator = cor_alloc(sizeof *rotator);
    rotator->options = *options;
    rotator->secret_name = cor_webhook_secret_name_new(&options->client_config);
    cor_timer_init(&rotator->timer, options->loop, reconcile, rotator);
    struct cor_key key = {options->ns, rotator->secret_name};
    rotator->secret = watch(rotator, &cor_kind_secret, key, secret_fields);
    return rotator;
}

void cor_cert_rotator_free(struct cor_cert_rotator *rotator)
{
    if (!rotator)
        return;
    cor_call_cancel(rotator->write);
    cor_object_informer_free(rotator->configuration.informer);
    cor_object_informer_free(rotator->secret.informer);
    cor_timer_stop(&rotator->timer);
    free(rotator->secret_name);
    free(rotator);
}

/* Each term reads both objects afresh, since another leader may have changed them. */
void cor_cert_rotator_lead(struct cor_cert_rotator *rotator)
{
    struct cor_key key = {"", rotator->options.webhook->configuration};
    if (!is_leading(rotator))
        rotator->configuration =
            watch(rotator, &cor_kind_validating_webhook_configuration, key, configuration_fields);
    cor_object_informer_refresh(rotator->secret.informer);
    cor_timer_hasten(&rotator->timer, 0);
}

void cor_cert_rotator_stand_by(struct cor_cert_rotator *rotator)
{
    cor_call_cancel(cor_take(&rotator->write));
    cor_object_informer_free(cor_take(&rotator->configuration.informer));
    cor_timer_hasten(&rotator->timer, 0);
}

bool cor_cert_rotator_awaits_leader(const struct cor_cert_rotator *rotator)
{
    return rotator->needs_new_pair && !is_leading(rotator);
}
