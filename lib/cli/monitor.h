/* The daemon's probes and metrics, and the flags that ask for them. */
#ifndef COR_CLI_MONITOR_H
#define COR_CLI_MONITOR_H

#include "cli/flags.h"

#include "leaderelection/elector.h"
#include "webhook/server.h"

extern const struct cor_flag cor_flag_probe_address;
extern const struct cor_flag cor_flag_metrics_address;

/* Whether both addresses are well formed. */
bool cor_monitor_check(const struct cor_args *args, struct cor_error *err);

/* All of it is borrowed for the monitor's life. */
struct cor_monitored {
    const char *version;
    const char *server; /* its URL */
    struct cor_loop *loop;
    struct cor_client *client;
    struct cor_manager *manager;
    const struct cor_elector *elector;               /* or NULL */
    const struct cor_webhook_server *webhook_server; /* or NULL */
};

struct cor_monitor;

/* Opens the ports that `args` asks for, if any, and logs their addresses. */
struct cor_monitor *cor_monitor_new(const struct cor_args *args,
                                    const struct cor_monitored *monitored, struct cor_error *err);
void cor_monitor_free(struct cor_monitor *monitor);
COR_DEFINE_CLEANUP(cor_monitor)

#endif
