/* The port on which the controllers' webhooks are served, with its certificate. */
#ifndef COR_WEBHOOK_ADMITTER_H
#define COR_WEBHOOK_ADMITTER_H

#include "runtime/runtime.h"
#include "webhook/site.h"

/* Whether any controller has a webhook that the settings turn on. */
bool cor_admitter_is_needed(const struct cor_runtime_options *running);

/* What it points to is borrowed for the admitter's life. */
struct cor_admitter_options {
    struct cor_loop *loop;
    struct cor_client *client;
    const struct cor_runtime *runtime;
    const struct cor_runtime_options *running; /* what `runtime` was made with */
    const char *address;                       /* as cor_listen() takes it */
    const char *exempt_ns;                     /* the one that we run in; or NULL */

    /* A supplied certificate; or NULL twice, for a self-managed one. */
    const char *cert_file;
    const char *key_file;

    /* What a self-managed one is for, and where its Secret is. */
    struct cor_site site;
    const char *secret_ns;
};

struct cor_admitter;

/* Listens from now on. Fails if the address cannot be had, or supplied files are unusable. */
struct cor_admitter *cor_admitter_new(const struct cor_admitter_options *options,
                                      struct cor_error *err);
void cor_admitter_free(struct cor_admitter *admitter);
COR_DEFINE_CLEANUP(cor_admitter)

/* Lets a standby issue and rotate a self-managed certificate. */
void cor_admitter_lead(struct cor_admitter *admitter);

/*
 * Whether it has a certificate, or as a standby waits for a leader to issue one. In a rollout that
 * turns a webhook on, the leader is an old pod: it issues none, and stays until a new one is ready.
 */
bool cor_admitter_is_ready(const struct cor_admitter *admitter);

void cor_admitter_measure(const struct cor_admitter *admitter, struct cor_page *page);

#endif
