/* The life of `run`, from its first turn to its exit: leadership, signals, shutdown. */
#ifndef COR_CLI_DAEMON_H
#define COR_CLI_DAEMON_H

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

#endif
