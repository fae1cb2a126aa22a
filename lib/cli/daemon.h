/*
 * What the commands that run until they are stopped have in common: the log, the loop and signals.
 */
#ifndef COR_CLI_DAEMON_H
#define COR_CLI_DAEMON_H

#include "base/loop.h"
#include "cli/command.h"

extern const struct cor_flag cor_flag_log_format;
extern const struct cor_flag cor_flag_log_level;

typedef enum cor_exit cor_serve_fn(void *arg, struct cor_loop *loop,
                                   const struct cor_invocation *invocation);

/* Sets up the log as those flags say, takes over the signals, and calls `serve` with a new loop. */
enum cor_exit cor_daemon_main(const struct cor_invocation *invocation, cor_serve_fn *serve,
                              void *arg);

/* Runs the loop until it is stopped. `on_signal` gets the first SIGTERM or SIGINT. */
void cor_daemon_run(struct cor_loop *loop, void (*on_signal)(void *arg, int number), void *arg);

/* Logs why the daemon cannot start, and returns COR_EXIT_FAILED. */
enum cor_exit cor_daemon_fail(const struct cor_error *err);

#endif
