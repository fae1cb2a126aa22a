/* The life of `run`, from its first turn to its exit: leadership, signals, shutdown. */
#ifndef COR_CLI_DAEMON_H
#define COR_CLI_DAEMON_H

#include "cli/flags.h"
#include "cli/usage.h"
#include "leaderelection/elector.h"
#include "webhook/server.h"

/* All of it is borrowed. */
struct cor_daemon_parts {
    struct cor_manager *manager;
    struct cor_elector *elector;               /* or NULL */
    struct cor_webhook_server *webhook_server; /* or NULL */
};

struct cor_daemon;

/* It has a loop of its own, which all that uses it must leave before cor_daemon_free(). */
struct cor_daemon *cor_daemon_new(void);
void cor_daemon_free(struct cor_daemon *daemon);
COR_DEFINE_CLEANUP(cor_daemon)

struct cor_loop *cor_daemon_loop(struct cor_daemon *daemon);

/* Sets the callbacks of `election`, so that the daemon hears how it goes. */
void cor_daemon_follow(struct cor_daemon *daemon, struct cor_election *election);

/* Runs until a signal has been seen to, or leadership is lost. */
enum cor_exit cor_daemon_run(struct cor_daemon *daemon, struct cor_daemon_parts parts);

/* The daemon's probes and metrics, and the flags that ask for them. */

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
