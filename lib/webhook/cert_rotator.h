/*
 * The cert rotator, which keeps a webhook's self-managed certificate in a Secret. Every replica
 * watches that Secret and serves what is in it. The leader also issues and rotates the certificate,
 * and keeps the webhook configuration's caBundle in step.
 *
 * This file does the watching and writing. webhook/rotation_policy.h decides what to do when.
 */
#ifndef COR_WEBHOOK_CERT_ROTATOR_H
#define COR_WEBHOOK_CERT_ROTATOR_H

#include "client/client.h"
#include "webhook/rotation_policy.h"

#include <coracle/admission.h>

/* Both are PEM, and borrowed for the call. The key is the certificate's. */
typedef void cor_pair_fn(void *arg, const char *certificate, const char *key);

/* What it points to is borrowed for the rotator's life. */
struct cor_cert_rotator_options {
    struct cor_loop *loop;
    struct cor_client *client;
    const char *ns; /* ours, where the Secret is */
    const struct cor_webhook *webhook;
    struct cor_webhook_client_config client_config;

    /* Gets each new usable pair, in a later turn of the loop. It must not free the rotator. */
    cor_pair_fn *on_pair;
    void *arg;
};

struct cor_cert_rotator;

/* Starts to watch, and writes nothing. It logs its failures and tries again. */
struct cor_cert_rotator *cor_cert_rotator_new(const struct cor_cert_rotator_options *options);

/* Cancels its requests, a write in flight included. */
void cor_cert_rotator_free(struct cor_cert_rotator *rotator);
COR_DEFINE_CLEANUP(cor_cert_rotator)

/* Lets it write from now on. Call it once we lead, or at once if there is no election. */
void cor_cert_rotator_lead(struct cor_cert_rotator *rotator);

/* Stops it from writing until it leads again. It still serves what the Secret holds. */
void cor_cert_rotator_stand_by(struct cor_cert_rotator *rotator);

/* Whether it is a standby, and has found that there will be no pair until a leader issues one. */
bool cor_cert_rotator_awaits_leader(const struct cor_cert_rotator *rotator);

#endif
