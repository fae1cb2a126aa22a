/*
 * What a self-managed certificate needs now: a pure function of the Secret, the webhook
 * configuration and the time. A rotation has three steps, in an order that never leaves the API
 * server without the authority of the pair that is being served:
 *
 *     PREPARE with 120 days left, then TRUST, then PROMOTE 5 minutes later.
 */
#ifndef COR_WEBHOOK_ROTATION_POLICY_H
#define COR_WEBHOOK_ROTATION_POLICY_H

#include <coracle/object.h>

/* How the API server reaches our webhooks. Its strings are borrowed. */
struct cor_webhook_client_config {
    struct cor_key service; /* always set: it also names the Secret */
    const char *url; /* "host:port" or "[::1]:port", called instead of the Service; or NULL */
};

/* The Secret that holds its certificate: "SERVICE-tls", so that two Services never share one. */
char *cor_webhook_secret_name_new(const struct cor_webhook_client_config *client_config);

/* The names or the address that its certificate is for. The API server checks the first. */
json_t *cor_webhook_hosts_new(const struct cor_webhook_client_config *client_config);

/* A configuration with this annotation gets its caBundle from cert-manager. */
#define COR_INJECTION_ANNOTATION "cert-manager.io/inject-ca-from"

struct cor_rotation_input {
    const struct cor_webhook_client_config *client_config;
    const char *webhook; /* its name in the configuration */
    int64_t now;

    const json_t *secret; /* NULL if there is none */

    bool knows_configuration;
    const json_t *configuration; /* NULL if there is none */
    int64_t configuration_age_s; /* since it was seen to change */
};

enum cor_rotation_action {
    COR_ROTATION_NONE,
    COR_ROTATION_ISSUE,   /* a new pair, to be served at once */
    COR_ROTATION_PREPARE, /* a new pair, to be served next */
    COR_ROTATION_TRUST,   /* patch the configuration's caBundle */
    COR_ROTATION_PROMOTE, /* serve the next pair */
};

struct cor_rotation {
    enum cor_rotation_action action;
    int64_t wait_s; /* with no action: until one may fall due. At least 1 */

    /* Why the Secret's pair cannot be served, as a static text; NULL if it can. */
    const char *fault;
    int64_t expiry;      /* of a pair that can be served */
    bool needs_new_pair; /* there is a fault that only a new pair from the leader would mend */
};

struct cor_rotation cor_rotation_decide(const struct cor_rotation_input *input);

/* The strategic merge patch for COR_ROTATION_TRUST. It holds certificates and never a key. */
json_t *cor_rotation_trust_patch_new(const struct cor_rotation_input *input);

#endif
