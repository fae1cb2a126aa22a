#include "webhook/rotation_policy.h"

#include "base/text.h"
#include "webhook/certs.h"
#include "webhook/secret.h"

#include <sys/param.h>

enum {
    RENEWAL_S = 120 * 86400,
    NEXT_AGE_S = 300,

    /* Each API server learns of a new caBundle through a watch of its own, a little after us. */
    SETTLING_S = 5,

    /* Timers do not follow the time of day when it is set. */
    LONGEST_WAIT_S = 3600,
};

struct pair {
    const char *fault;
    bool is_trusted; /* by the Secret's own authorities */
    int64_t start;
    int64_t end;
};

static bool is_trusted(const struct cor_situation *situation, const struct cor_certs *certs)
{
    cor_auto_free char *stored = cor_tls_secret_authorities_new(situation->secret);
    cor_auto(cor_certs) all = cor_certs_new(stored);
    cor_auto_buf pem = {0};
    cor_certs_add_unexpired(&pem, all, situation->now, SIZE_MAX);
    cor_auto(cor_certs) unexpired = cor_certs_new(cor_buf_str(&pem));
    return unexpired && cor_certs_lead_to(certs, unexpired);
}

/* Of a pair that is somebody else's we ask only what no API server could do without. */
static const char *find_fault(const struct cor_situation *situation, const struct pair *pair,
                              const struct cor_certs *certs, const char *key)
{
    bool is_ours = cor_tls_secret_is_ours(situation->secret);
    if (!cor_certs_have_key(certs, key))
        return "the key is unreadable, or is not the certificate's";
    if (situation->now >= pair->end)
        return "the certificate has expired";
    if (is_ours && situation->now < pair->start)
        return "the certificate is not valid yet";
    if (is_ours && !pair->is_trusted)
        return "no authority in 'ca.crt' signed the certificate";

    json_auto_t *hosts = cor_webhook_client_config_hosts_new(situation->site);
    cor_each (host, hosts) {
        if ((is_ours || cor_index_of(host) == 0) && !cor_certs_are_for(certs, cor_as_str(host)))
            return "the certificate is for another host";
    }
    return NULL;
}

static struct pair examine(const struct cor_situation *situation, enum cor_slot slot)
{
    if (!situation->secret)
        return (struct pair){.fault = "there is no Secret"};
    cor_auto_free char *pem = cor_tls_secret_certificate_new(situation->secret, slot);
    cor_auto_free char *key = cor_tls_secret_key_new(situation->secret, slot);
    cor_auto(cor_certs) certs = cor_certs_new(pem);
    if (!certs)
        return (struct pair){.fault = "the certificate is unreadable"};

    struct pair pair = {
        .is_trusted = is_trusted(situation, certs),
        .start = cor_certs_start(certs),
        .end = cor_certs_end(certs),
    };
    pair.fault = find_fault(situation, &pair, certs, key);
    return pair;
}

static const json_t *client_config_of(const struct cor_situation *situation)
{
    const json_t *webhooks = cor_get(situation->configuration, "webhooks");
    return cor_get(cor_find(webhooks, "name", situation->webhook), "clientConfig");
}

/*
 * Whether a pair that is for another host may be serving the configuration well. Then another
 * Coracle shares the Secret, and each would replace the other's pair for ever.
 */
static bool may_serve_another(const struct cor_situation *situation, const struct pair *served)
{
    if (!served->is_trusted || situation->now >= served->end)
        return false;
    cor_auto_free char *pem = cor_tls_secret_certificate_new(situation->secret, COR_SLOT_SERVED);
    cor_auto(cor_certs) certs = cor_certs_new(pem);
    json_auto_t *hosts = cor_webhook_client_config_hosts_new(situation->site);
    if (cor_certs_are_for(certs, cor_as_str(cor_at(hosts, 0))))
        return false;
    cor_auto_free char *called = cor_called_host_new(client_config_of(situation));
    return !situation->knows_configuration || (called && cor_certs_are_for(certs, called));
}

static bool is_ours_to_patch(const struct cor_situation *situation)
{
    return cor_webhook_client_config_is_called_by(situation->site, client_config_of(situation)) &&
           !cor_annotation(situation->configuration, COR_INJECTION_ANNOTATION);
}

/* Written afresh, so that a key which somebody put in 'ca.crt' stays in the Secret. */
static char *bundle_new(const struct cor_situation *situation)
{
    cor_auto_free char *stored = cor_tls_secret_authorities_new(situation->secret);
    cor_auto(cor_certs) authorities = cor_certs_new(stored);
    cor_auto_buf pem = {0};
    cor_certs_add_unexpired(&pem, authorities, INT64_MIN, SIZE_MAX);
    cor_auto_buf encoded = {0};
    cor_buf_add_base64(&encoded, cor_buf_str(&pem), pem.len);
    return cor_buf_take(&encoded);
}

static bool lacks_bundle(const struct cor_situation *situation)
{
    cor_auto_free char *bundle = bundle_new(situation);
    return is_ours_to_patch(situation) && !cor_is(client_config_of(situation), bundle, "caBundle");
}

static struct cor_rotation now(enum cor_rotation_action chore)
{
    return (struct cor_rotation){.chore = chore};
}

static struct cor_rotation after(int64_t wait_s, enum cor_rotation_action chore)
{
    return wait_s > 0 ? (struct cor_rotation){.wait_s = MIN(wait_s, LONGEST_WAIT_S)} : now(chore);
}

static struct cor_rotation idle(void)
{
    return after(LONGEST_WAIT_S, COR_CHORE_NONE);
}

static struct cor_rotation rotate(const struct cor_situation *situation, const struct pair *served)
{
    struct pair next = examine(situation, COR_SLOT_NEXT);
    if (next.fault)
        return after(served->end - RENEWAL_S - situation->now, COR_CHORE_PREPARE);
    if (!situation->knows_configuration)
        return idle();

    int64_t wait_s = next.start + COR_CERTIFICATE_BACKDATING_S + NEXT_AGE_S - situation->now;
    if (is_ours_to_patch(situation))
        wait_s = MAX(wait_s, SETTLING_S - situation->configuration_age_s);
    return after(wait_s, COR_CHORE_PROMOTE);
}

static bool is_writable(const struct cor_situation *situation)
{
    return !situation->secret || cor_tls_secret_is_ours(situation->secret);
}

static struct cor_rotation choose(const struct cor_situation *situation, const struct pair *served)
{
    bool may_write = is_writable(situation);
    if (served->fault)
        return may_write && !may_serve_another(situation, served) ? now(COR_CHORE_ISSUE) : idle();
    if (served->is_trusted && lacks_bundle(situation))
        return now(COR_CHORE_TRUST);
    return may_write ? rotate(situation, served) : idle();
}

struct cor_rotation cor_rotation_decide(const struct cor_situation *situation)
{
    struct pair served = examine(situation, COR_SLOT_SERVED);
    struct cor_rotation upkeep = choose(situation, &served);
    upkeep.fault = served.fault;
    upkeep.expiry = served.end;
    upkeep.is_overdue = served.fault && is_writable(situation) && situation->now >= served.start;
    if (served.end > situation->now)
        upkeep.wait_s = MIN(upkeep.wait_s, served.end - situation->now);
    return upkeep;
}

json_t *cor_rotation_trust_patch_new(const struct cor_situation *situation)
{
    cor_auto_free char *bundle = bundle_new(situation);
    json_t *webhook = cor_object_new();
    cor_set_str(webhook, situation->webhook, "name");
    cor_set_str(webhook, bundle, "clientConfig", "caBundle");

    json_t *patch = cor_object_new();
    cor_set_str(patch, cor_resource_version(situation->configuration), "metadata",
                "resourceVersion");
    cor_push(patch, webhook, "webhooks");
    return patch;
}
