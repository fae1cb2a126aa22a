/* The flags that several commands share: cluster, scope, leader election and webhooks. */
#ifndef COR_CLI_OPTIONS_H
#define COR_CLI_OPTIONS_H

#include "cli/flags.h"
#include "client/connection.h"
#include "leaderelection/elector.h"

#include <coracle/selector.h>

/* The flags that say which cluster a command is about. */

extern const struct cor_flag cor_flag_kubeconfig;
extern const struct cor_flag cor_flag_context;

/* cor_connection_new(), for the cluster that the flags choose. */
struct cor_connection *cor_cluster_connection_new(struct cor_loop *loop,
                                                  const struct cor_args *args,
                                                  struct cor_error *err);

/* The flags that confine the controllers to a part of the cluster. */

extern const struct cor_flag cor_flag_namespaces;
extern const struct cor_flag cor_flag_shard;

struct cor_scope {
    const char **namespaces;    /* each once, and then NULL; NULL for all */
    struct cor_selector *shard; /* NULL for every object */
};

/* Reads whichever of the flags the command has. */
struct cor_scope *cor_scope_new(const struct cor_args *args, struct cor_error *err);
void cor_scope_free(struct cor_scope *scope);
COR_DEFINE_CLEANUP(cor_scope)

/* Its namespaces with commas between; NULL if it has all. */
char *cor_scope_namespaces_new(const struct cor_scope *scope);

/* The flags of leader election. */

extern const struct cor_flag cor_flag_leader_elect;
extern const struct cor_flag cor_flag_on_loss;
extern const struct cor_flag cor_flag_lease_namespace;
extern const struct cor_flag cor_flag_lease_name;
extern const struct cor_flag cor_flag_lease_duration;
extern const struct cor_flag cor_flag_renew_deadline;
extern const struct cor_flag cor_flag_retry_period;

/* Fills in all but the callbacks. The Lease's namespace is NULL if none is given. */
bool cor_election_read(struct cor_election *election, const struct cor_args *args,
                       struct cor_error *err);

/* The flags that say where and how webhooks are served. */

extern const struct cor_flag cor_flag_webhook_address;
extern const struct cor_flag cor_flag_webhook_service;
extern const struct cor_flag cor_flag_webhook_url;
extern const struct cor_flag cor_flag_tls_cert_file;
extern const struct cor_flag cor_flag_tls_key_file;

/* Its pointers are borrowed from the arguments. */
struct cor_webhook_flags {
    const char *address; /* to listen at */

    /* How the API server reaches us: at `url`, or through the Service if that is NULL. */
    const char *url;     /* "host:port" */
    char service_ns[64]; /* "" for our own */
    const char *service_name;

    /* Both are NULL, for a self-managed certificate, or neither is. */
    const char *cert_file;
    const char *key_file;
};

/* Reads whichever of the flags the command has. It opens no file. */
bool cor_webhook_flags_read(struct cor_webhook_flags *flags, const struct cor_args *args,
                            struct cor_error *err);

#endif
