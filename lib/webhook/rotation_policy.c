#include "webhook/rotation_policy.h"

#include "base/text.h"
#include "client/address.h"
#include "webhook/certs.h"
#include "webhook/secret.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

static bool parse(struct cor_address *address, const char *url)
{
    return url && cor_address_parse(address, url, "https", NULL);
}

/* Without the brackets of an IPv6 address. NULL if there is no usable URL. */
static char *url_host_new(const char *url)
{
    cor_auto_address address = {0};
    if (!parse(&address, url))
        return NULL;
    const char *host = address.host + (*address.host == '[');
    return cor_format("%.*s", (int)strcspn(host, "]"), host);
}

static char *service_host_new(struct cor_key service)
{
    return cor_format("%s.%s.svc", service.name, service.ns);
}

static struct cor_key called_service(const json_t *stored)
{
    return (struct cor_key){cor_get_str_or(stored, "", "service", "namespace"),
                            cor_get_str_or(stored, "", "service", "name")};
}

char *cor_webhook_secret_name_new(const struct cor_webhook_client_config *client_config)
{
    return cor_format("%s-tls", client_config->service.name);
}

json_t *cor_webhook_hosts_new(const struct cor_webhook_client_config *client_config)
{
    json_t *hosts = cor_array_new();
    cor_auto_free char *host =
        url_host_new(client_config->url) ?: service_host_new(client_config->service);
    cor_push(hosts, cor_str_new(host));
    if (!client_config->url) {
        cor_auto_free char *full = cor_format("%s.cluster.local", host);
        cor_push(hosts, cor_str_new(full));
    }
    return hosts;
}

/* The host that the API server checks when it follows a stored `clientConfig`, or NULL. */
static char *called_host_new(const json_t *stored)
{
    if (cor_has(stored, "service"))
        return service_host_new(called_service(stored));
    return url_host_new(cor_get_str(stored, "url"));
}

/* Whether a stored `clientConfig` leads to us. */
static bool leads_to_us(const struct cor_webhook_client_config *client_config, const json_t *stored)
{
    if (!client_config->url) {
        struct cor_key called = called_service(stored);
        return cor_str_equal(called.ns, client_config->service.ns) &&
               cor_str_equal(called.name, client_config->service.name);
    }
    cor_auto_address ours = {0};
    cor_auto_address called = {0};
    return parse(&ours, client_config->url) && parse(&called, cor_get_str(stored, "url")) &&
           strcasecmp(ours.host, called.host) == 0 && cor_str_equal(ours.port, called.port);
}

enum {
    RENEWAL_S = 120 * 86400, /* the next pair is issued this long before the served one expires */
    NEXT_AGE_S = 300,        /* and is served no sooner than this after it was issued */

    /* Each API server learns of a new caBundle through a watch of its own, a little after us. */
    SETTLING_S = 5,

    /* Timers are monotonic, so after the system's clock is set, a long one would fire too late. */
    LONGEST_WAIT_S = 3600,
};

struct pair {
    const char *fault;
    bool is_trusted; /* by the Secret's own authorities */
    int64_t start;
    int64_t end;
};

/* Adds as PEM those of the Secret's authorities that have not expired by `now`. */
static void add_authorities(struct cor_buf *pem, const json_t *secret, int64_t now)
{
    cor_auto_free char *stored = cor_tls_secret_authorities_new(secret);
    cor_auto(cor_certs) authorities = cor_certs_new(stored);
    cor_certs_add_unexpired(pem, authorities, now, SIZE_MAX);
}

static bool is_trusted(const struct cor_rotation_input *input, const struct cor_certs *certs)
{
    cor_auto_buf pem = {0};
    add_authorities(&pem, input->secret, input->now);
    cor_auto(cor_certs) unexpired = cor_certs_new(cor_buf_str(&pem));
    return unexpired && cor_certs_lead_to(certs, unexpired);
}

/* If the Secret is somebody else's, only what every API server would refuse counts as a fault. */
static const char *find_fault(const struct cor_rotation_input *input, const struct pair *pair,
                              const struct cor_certs *certs, const char *key)
{
    bool is_ours = cor_tls_secret_is_ours(input->secret);
    if (!cor_certs_have_key(certs, key))
        return "the key is unreadable, or is not the certificate's";
    if (input->now >= pair->end)
        return "the certificate has expired";
    if (is_ours && input->now < pair->start)
        return "the certificate is not valid yet";
    if (is_ours && !pair->is_trusted)
        return "no authority in 'ca.crt' signed the certificate";

    json_auto_t *hosts = cor_webhook_hosts_new(input->client_config);
    cor_each (host, hosts) {
        if ((is_ours || cor_index_of(host) == 0) && !cor_certs_are_for(certs, cor_as_str(host)))
            return "the certificate is for another host";
    }
    return NULL;
}

static struct pair examine(const struct cor_rotation_input *input, enum cor_slot slot)
{
    if (!input->secret)
        return (struct pair){.fault = "there is no Secret"};
    cor_auto_free char *pem = cor_tls_secret_certificate_new(input->secret, slot);
    cor_auto_free char *key = cor_tls_secret_key_new(input->secret, slot);
    cor_auto(cor_certs) certs = cor_certs_new(pem);
    if (!certs)
        return (struct pair){.fault = "the certificate is unreadable"};

    struct pair pair = {
        .is_trusted = is_trusted(input, certs),
        .start = cor_certs_start(certs),
        .end = cor_certs_end(certs),
    };
    pair.fault = find_fault(input, &pair, certs, key);
    return pair;
}

static const json_t *client_config_of(const struct cor_rotation_input *input)
{
    const json_t *webhooks = cor_get(input->configuration, "webhooks");
    return cor_get(cor_find(webhooks, "name", input->webhook), "clientConfig");
}

/*
 * Whether the Secret's pair is for another host, which may be the one that the configuration calls.
 * Then a second operator with other flags shares the Secret. If we replaced its pair, it would
 * replace ours, and so on for ever.
 */
static bool may_serve_another(const struct cor_rotation_input *input, const struct pair *served)
{
    if (!served->is_trusted || input->now >= served->end)
        return false;
    cor_auto_free char *pem = cor_tls_secret_certificate_new(input->secret, COR_SLOT_SERVED);
    cor_auto(cor_certs) certs = cor_certs_new(pem);
    json_auto_t *hosts = cor_webhook_hosts_new(input->client_config);
    if (cor_certs_are_for(certs, cor_as_str(cor_at(hosts, 0))))
        return false;
    cor_auto_free char *called = called_host_new(client_config_of(input));
    return !input->knows_configuration || (called && cor_certs_are_for(certs, called));
}

static bool is_ours_to_patch(const struct cor_rotation_input *input)
{
    return leads_to_us(input->client_config, client_config_of(input)) &&
           !cor_annotation(input->configuration, COR_INJECTION_ANNOTATION);
}

/* Only the certificates are copied, so a private key that somebody put in 'ca.crt' cannot leak. */
static char *bundle_new(const struct cor_rotation_input *input)
{
    cor_auto_buf pem = {0};
    add_authorities(&pem, input->secret, INT64_MIN); /* the expired ones too */
    cor_auto_buf encoded = {0};
    cor_buf_add_base64(&encoded, cor_buf_str(&pem), pem.len);
    return cor_buf_take(&encoded);
}

static bool lacks_bundle(const struct cor_rotation_input *input)
{
    cor_auto_free char *bundle = bundle_new(input);
    return is_ours_to_patch(input) && !cor_is(client_config_of(input), bundle, "caBundle");
}

static struct cor_rotation now(enum cor_rotation_action action)
{
    return (struct cor_rotation){.action = action};
}

static struct cor_rotation after(int64_t wait_s, enum cor_rotation_action action)
{
    return wait_s > 0 ? (struct cor_rotation){.wait_s = MIN(wait_s, LONGEST_WAIT_S)} : now(action);
}

static struct cor_rotation idle(void)
{
    return after(LONGEST_WAIT_S, COR_ROTATION_NONE);
}

static struct cor_rotation rotate(const struct cor_rotation_input *input, const struct pair *served)
{
    struct pair next = examine(input, COR_SLOT_NEXT);
    if (next.fault)
        return after(served->end - RENEWAL_S - input->now, COR_ROTATION_PREPARE);
    if (!input->knows_configuration)
        return idle();

    int64_t wait_s = next.start + COR_CERTIFICATE_BACKDATING_S + NEXT_AGE_S - input->now;
    if (is_ours_to_patch(input))
        wait_s = MAX(wait_s, SETTLING_S - input->configuration_age_s);
    return after(wait_s, COR_ROTATION_PROMOTE);
}

static bool is_writable(const struct cor_rotation_input *input)
{
    return !input->secret || cor_tls_secret_is_ours(input->secret);
}

static struct cor_rotation choose(const struct cor_rotation_input *input, const struct pair *served)
{
    bool may_write = is_writable(input);
    if (served->fault)
        return may_write && !may_serve_another(input, served) ? now(COR_ROTATION_ISSUE) : idle();
    if (served->is_trusted && lacks_bundle(input))
        return now(COR_ROTATION_TRUST);
    return may_write ? rotate(input, served) : idle();
}

struct cor_rotation cor_rotation_decide(const struct cor_rotation_input *input)
{
    struct pair served = examine(input, COR_SLOT_SERVED);
    struct cor_rotation rotation = choose(input, &served);
    rotation.fault = served.fault;
    rotation.expiry = served.end;
    rotation.needs_new_pair = served.fault && is_writable(input) && input->now >= served.start;
    if (served.end > input->now)
        rotation.wait_s = MIN(rotation.wait_s, served.end - input->now);
    return rotation;
}

json_t *cor_rotation_trust_patch_new(const struct cor_rotation_input *input)
{
    cor_auto_free char *bundle = bundle_new(input);
    json_t *webhook = cor_object_new();
    cor_set_str(webhook, input->webhook, "name");
    cor_set_str(webhook, bundle, "clientConfig", "caBundle");

    json_t *patch = cor_object_new();
    cor_set_str(patch, cor_resource_version(input->configuration), "metadata", "resourceVersion");
    cor_push(patch, webhook, "webhooks");
    return patch;
}
