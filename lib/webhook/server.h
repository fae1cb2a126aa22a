/* The webhook server: the port that serves the controllers' webhooks, and its certificate. */
#ifndef COR_WEBHOOK_SERVER_H
#define COR_WEBHOOK_SERVER_H

#include "controller/manager.h"
#include "webhook/rotation_policy.h"

/* Whether any controller has a webhook that the settings turn on. */
bool cor_webhook_server_is_needed(const struct cor_manager_options *running);

/* What it points to is borrowed for the server's life. */
struct cor_webhook_server_options {
    struct cor_loop *loop;
    struct cor_client *client;
    const struct cor_manager *manager;
    const struct cor_manager_options *running; /* what `manager` was made with */
    const char *address;                       /* as cor_listen() takes it */
    const char *exempt_ns;                     /* the one that we run in; or NULL */

    /* A supplied certificate; or NULL twice, for a self-managed one. */
    const char *cert_file;
    const char *key_file;

    /* What a self-managed one is for, and where its Secret is. */
    struct cor_webhook_client_config client_config;
    const char *secret_ns;
};

struct cor_webhook_server;

/* Listens from now on. Fails if the address cannot be had, or supplied files are unusable. */
struct cor_webhook_server *cor_webhook_server_new(const struct cor_webhook_server_options *options,
                                                  struct cor_error *err);
void cor_webhook_server_free(struct cor_webhook_server *server);
COR_DEFINE_CLEANUP(cor_webhook_server)

/* Only a leader issues and rotates a self-managed certificate. A standby serves all the same. */
void cor_webhook_server_lead(struct cor_webhook_server *server);
void cor_webhook_server_stand_by(struct cor_webhook_server *server);

/*
 * Whether it has a certificate, or is a standby that waits for a leader to issue one. The second
 * case avoids a deadlock. In the rollout that first turns a webhook on, the leader is an old pod,
 * which issues no certificate, and Kubernetes does not stop it until a new pod is ready.
 */
bool cor_webhook_server_is_ready(const struct cor_webhook_server *server);

void cor_webhook_server_measure(const struct cor_webhook_server *server, struct cor_page *page);

#endif
