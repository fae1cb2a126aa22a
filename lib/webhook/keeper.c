#include "webhook/keeper.h"

#include "base/log.h"
#include "base/text.h"
#include "cache/single.h"
#include "client/operation.h"
#include "client/status.h"
#include "object/builtin.h"
#include "webhook/secret.h"
#include "webhook/upkeep.h"

#include <coracle/timestamp.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* If something undoes every write, a burst of them is followed by one in each interval. */
    WRITE_BURST = 20,
    WRITE_INTERVAL_MS = 30000,

    /* While a chore is another's, or under way. Time alone can make a pair usable. */
    BYSTANDER_REVIEW_MS = 60000,
};

/* The Secret is kept whole, because an update sends it back. */
static const char *const secret_fields[] = {"*", NULL};
static const char *const configuration_fields[] = {
    "metadata.annotations[" COR_INJECTION_ANNOTATION "]",
    "webhooks.name",
    "webhooks.clientConfig",
    NULL,
};

static const char *const achievements[] = {
    [COR_CHORE_ISSUE] = "issued a certificate",
    [COR_CHORE_PREPARE] = "issued the next certificate",
    [COR_CHORE_TRUST] = "updated the caBundle",
    [COR_CHORE_PROMOTE] = "moved on to the next certificate",
};

struct cor_keeper {
    struct cor_keeper_options options;
    char *secret_name;
    struct cor_single *secret;
    struct cor_single *configuration; /* NULL until we lead */
    struct cor_timer review;

    struct cor_sha256 offered; /* of the certificate last handed over */
    const char *logged_fault;
    bool is_overdue;

    struct cor_call *write;
    enum cor_chore chore; /* of the latest write */
    uint64_t spent_ms;    /* when the writes so far would have ended, at one in each interval */
    uint64_t retry_ms;    /* no write starts before this */
    struct cor_backoff backoff;
    struct cor_error failure; /* of the latest write */
};

static bool is_leading(const struct cor_keeper *keeper)
{
    return keeper->configuration;
}

static struct cor_single *target_of(const struct cor_keeper *keeper)
{
    return keeper->chore == COR_CHORE_TRUST ? keeper->configuration : keeper->secret;
}

static const char *target_kind(const struct cor_keeper *keeper)
{
    return keeper->chore == COR_CHORE_TRUST ? cor_builtin_webhook_configuration.name
                                            : cor_builtin_secret.name;
}

static struct cor_key target_key(const struct cor_keeper *keeper)
{
    if (keeper->chore == COR_CHORE_TRUST)
        return (struct cor_key){"", keeper->options.webhook->configuration};
    return (struct cor_key){keeper->options.ns, keeper->secret_name};
}

/* An admission policy may quote the Secret that it refuses. */
static const char *without_keys(const char *message)
{
    return cor_has_pem(message) ? "refused, with a message that quotes the Secret" : message;
}

/* The loser of a race says nothing: the watch brings it the winner's write. */
static void fail(struct cor_keeper *keeper, const struct cor_error *err)
{
    struct cor_loop *loop = keeper->options.loop;
    const char *message = without_keys(err->message);
    if (!cor_status_is_race(err) && !cor_str_equal(message, keeper->failure.message))
        cor_log_warn("cannot keep the webhook's certificate; retrying", "kind", target_kind(keeper),
                     "name", target_key(keeper).name, "error", message);
    cor_fail(&keeper->failure, err->code, "%s", message);
    keeper->retry_ms = cor_loop_now_ms(loop) + cor_backoff_next_ms(&keeper->backoff, loop);
    cor_timer_start(&keeper->review, 0);
}

static void on_written(void *arg, const struct cor_response *response)
{
    struct cor_keeper *keeper = arg;
    keeper->write = NULL;
    if (response->error.code != COR_OK) {
        fail(keeper, &response->error);
        return;
    }
    cor_log_info(achievements[keeper->chore], "kind", target_kind(keeper), "name",
                 target_key(keeper).name);
    keeper->failure = (struct cor_error){0};
    keeper->spent_ms =
        MAX(keeper->spent_ms, cor_loop_now_ms(keeper->options.loop)) + WRITE_INTERVAL_MS;
    cor_single_learn(target_of(keeper), response);
    cor_timer_start(&keeper->review, 0);
}

/* Each body but a new Secret's has the resource version that the chore was decided on. */
static bool send_write(struct cor_keeper *keeper, enum cor_operation operation, const json_t *body,
                       struct cor_error *err)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, body);
    struct cor_request request = {
        .body = text.data,
        .body_len = text.len,
        .on_done = on_written,
        .arg = keeper,
    };
    keeper->write = cor_operation_send(keeper->options.client, operation,
                                       cor_single_resource(target_of(keeper)), target_key(keeper),
                                       request, err);
    return keeper->write != NULL;
}

static bool issue_into(json_t *secret, enum cor_slot slot, const struct cor_situation *situation,
                       struct cor_error *err)
{
    json_auto_t *hosts = cor_site_hosts_new(situation->site);
    cor_auto_issued issued = {0};
    if (!cor_issue(&issued, hosts, situation->now, err))
        return false;
    cor_tls_secret_store(secret, slot, &issued, situation->now);
    return true;
}

static bool start_chore(struct cor_keeper *keeper, enum cor_chore chore,
                        const struct cor_situation *situation, struct cor_error *err)
{
    keeper->chore = chore;
    if (chore == COR_CHORE_TRUST) {
        json_auto_t *patch = cor_upkeep_trust_patch_new(situation);
        return send_write(keeper, COR_OP_STRATEGIC_MERGE, patch, err);
    }

    json_auto_t *secret = cor_copy(situation->secret) ?: cor_tls_secret_new(target_key(keeper));
    enum cor_slot slot = chore == COR_CHORE_PREPARE ? COR_SLOT_NEXT : COR_SLOT_SERVED;
    if (chore == COR_CHORE_PROMOTE)
        cor_tls_secret_promote(secret, situation->now);
    else if (!issue_into(secret, slot, situation, err))
        return false;
    return send_write(keeper, situation->secret ? COR_OP_REPLACE : COR_OP_CREATE, secret, err);
}

static uint64_t pause_ms(const struct cor_keeper *keeper)
{
    uint64_t now_ms = cor_loop_now_ms(keeper->options.loop);
    uint64_t paced_ms = keeper->spent_ms - MIN(keeper->spent_ms, WRITE_BURST * WRITE_INTERVAL_MS);
    return MAX(MAX(paced_ms, keeper->retry_ms), now_ms) - now_ms;
}

static void act(struct cor_keeper *keeper, const struct cor_upkeep *upkeep,
                const struct cor_situation *situation)
{
    if (upkeep->chore == COR_CHORE_NONE) {
        cor_timer_start(&keeper->review, (uint64_t)upkeep->wait_s * 1000);
        return;
    }
    uint64_t wait_ms =
        is_leading(keeper) && !keeper->write ? pause_ms(keeper) : BYSTANDER_REVIEW_MS;
    struct cor_error err;
    if (wait_ms > 0)
        cor_timer_start(&keeper->review, wait_ms);
    else if (!start_chore(keeper, upkeep->chore, situation, &err))
        fail(keeper, &err);
}

static void offer(struct cor_keeper *keeper, const json_t *secret, int64_t expiry)
{
    cor_auto_free char *certificate = cor_tls_secret_certificate_new(secret, COR_SLOT_SERVED);
    struct cor_sha256 digest = cor_sha256(certificate, strlen(certificate));
    if (cor_str_equal(digest.hex, keeper->offered.hex))
        return;
    keeper->offered = digest;
    cor_log_info("found a certificate to serve", "secret", keeper->secret_name, "expires",
                 cor_timestamp(expiry).text);
    cor_auto_free char *key = cor_tls_secret_key_new(secret, COR_SLOT_SERVED);
    keeper->options.on_pair(keeper->options.arg, certificate, key);
}

/* No Secret is how every installation starts. */
static void log_fault(struct cor_keeper *keeper, const json_t *secret, const char *fault)
{
    if (fault && fault != keeper->logged_fault)
        cor_log(secret ? COR_LOG_WARN : COR_LOG_INFO,
                COR_STRINGS("waiting for a usable certificate", "secret", keeper->secret_name,
                            "reason", fault, "hint",
                            secret && !cor_tls_secret_is_ours(secret)
                                ? "the Secret is not ours to write: mend it, or delete it"
                                : NULL));
    keeper->logged_fault = fault;
}

static void review(void *arg)
{
    struct cor_keeper *keeper = arg;
    if (!cor_single_is_known(keeper->secret))
        return;

    const struct cor_single *called = keeper->configuration;
    json_auto_t *secret = cor_single_object_new(keeper->secret);
    json_auto_t *configuration = called ? cor_single_object_new(called) : NULL;
    struct cor_situation situation = {
        .site = &keeper->options.site,
        .webhook = keeper->options.webhook->name,
        .now = cor_loop_unix_seconds(keeper->options.loop),
        .secret = secret,
        .knows_configuration = called && cor_single_is_known(called),
        .configuration = configuration,
        .configuration_age_s = called ? (int64_t)(cor_single_age_ms(called) / 1000) : 0,
    };
    struct cor_upkeep upkeep = cor_upkeep_decide(&situation);
    keeper->is_overdue = upkeep.is_overdue;
    log_fault(keeper, secret, upkeep.fault);
    if (!upkeep.fault)
        offer(keeper, secret, upkeep.expiry);
    act(keeper, &upkeep, &situation);
}

static struct cor_single *follow(struct cor_keeper *keeper, const struct cor_kind *kind,
                                 struct cor_key key, const char *const *fields)
{
    return cor_single_new(&(struct cor_single_options){
        .loop = keeper->options.loop,
        .client = keeper->options.client,
        .kind = kind,
        .key = key,
        .fields = fields,
        .review = &keeper->review,
    });
}

struct cor_keeper *cor_keeper_new(const struct cor_keeper_options *options)
{
    struct cor_keeper *keeper = cor_alloc(sizeof *keeper);
    keeper->options = *options;
    keeper->secret_name = cor_site_secret_name_new(&options->site);
    cor_timer_init(&keeper->review, options->loop, review, keeper);
    struct cor_key key = {options->ns, keeper->secret_name};
    keeper->secret = follow(keeper, &cor_builtin_secret, key, secret_fields);
    return keeper;
}

void cor_keeper_free(struct cor_keeper *keeper)
{
    if (!keeper)
        return;
    cor_call_cancel(keeper->write);
    cor_single_free(keeper->configuration);
    cor_single_free(keeper->secret);
    cor_timer_stop(&keeper->review);
    free(keeper->secret_name);
    free(keeper);
}

void cor_keeper_lead(struct cor_keeper *keeper)
{
    struct cor_key key = {"", keeper->options.webhook->configuration};
    if (!is_leading(keeper))
        keeper->configuration =
            follow(keeper, &cor_builtin_webhook_configuration, key, configuration_fields);
    cor_timer_hasten(&keeper->review, 0);
}

bool cor_keeper_awaits_leader(const struct cor_keeper *keeper)
{
    return keeper->is_overdue && !is_leading(keeper);
}
