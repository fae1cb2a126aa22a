/*
 * What a self-managed certificate needs now: a pure function of the Secret, the configuration and
 * the time. A rotation never leaves the API server without the authority of the served pair:
 *
 *     PREPARE with 120 days left, then TRUST, then PROMOTE 5 minutes later.
 */
#ifndef COR_WEBHOOK_ROTATION_POLICY_H
#define COR_WEBHOOK_ROTATION_POLICY_H

#include "webhook/client_config.h"

/* A configuration with this annotation gets its caBundle from cert-manager. */
#define COR_INJECTION_ANNOTATION "cert-manager.io/inject-ca-from"

struct cor_situation {
    const struct cor_webhook_client_config *site;
    const char *webhook; /* its name in the configuration */
    int64_t now;

    const json_t *secret; /* NULL if there is none */

    bool knows_configuration;
    const json_t *configuration; /* NULL if there is none */
    int64_t configuration_age_s; /* since it was seen to change */
};

enum cor_rotation_action {
    COR_CHORE_NONE,
    COR_CHORE_ISSUE,   /* a new pair, to be served at once */
    COR_CHORE_PREPARE, /* a new pair, to be served next */
    COR_CHORE_TRUST,   /* patch the configuration's caBundle */
    COR_CHORE_PROMOTE, /* serve the next pair */
};

struct cor_rotation {
    enum cor_rotation_action chore;
    int64_t wait_s; /* with no chore: until time alone may bring one. At least 1 */

    /* Why the Secret's pair cannot be served, as a static text; NULL if it can. */
    const char *fault;
    int64_t expiry;  /* of a pair that can be served */
    bool is_overdue; /* there is a fault, which only a leader's new pair would mend */
};

struct cor_rotation cor_rotation_decide(const struct cor_situation *situation);

/* The strategic merge patch for COR_CHORE_TRUST. It holds certificates and never a key. */
json_t *cor_rotation_trust_patch_new(const struct cor_situation *situation);

#endif
