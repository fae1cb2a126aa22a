/* The health probes and the metrics endpoint of a daemon, and the flags that ask for them. */
#ifndef COR_CLI_MONITOR_H
#define COR_CLI_MONITOR_H

#include "cli/flags.h"
#include "leaderelection/elector.h"
#include "webhook/server.h"

extern const struct cor_flag cor_flag_probe_address;
extern const struct cor_flag cor_flag_metrics_address;

/* Whether both addresses are well formed. */
bool cor_monitor_check(const struct cor_args *args, struct cor_error *err);

/* What the probes and the metrics report on, in a running operator or agent. */
struct cor_operator {
    const char *version;
    const char *server; /* the API server's URL */
    struct cor_loop *loop;
    struct cor_client *client;
    struct cor_manager *manager;
    struct cor_elector *elector;               /* or NULL */
    struct cor_webhook_server *webhook_server; /* or NULL */

    /* For a second cluster, such as the agent's hub; or NULL. */
    const char *other_server;
    struct cor_client *other_client;
};

struct cor_monitor;

/* Opens the ports that `args` asks for, if any, and logs their addresses. Borrows `parts`. */
struct cor_monitor *cor_monitor_new(const struct cor_args *args, struct cor_operator *parts,
                                    struct cor_error *err);
void cor_monitor_free(struct cor_monitor *monitor);
COR_DEFINE_CLEANUP(cor_monitor)

#endif
