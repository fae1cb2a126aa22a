/*
 * SIGTERM and SIGINT. The first asks for a shutdown, and the second ends the process.
 *
 * The signal handler itself calls _exit(), with 128 plus the signal's number, so that works even
 * while the loop is stuck. We cannot leave it to the signals' default action, which the kernel does
 * not apply to process 1 of a container.
 */
#ifndef COR_CLI_SIGNALS_H
#define COR_CLI_SIGNALS_H

#include "base/loop.h"

/* Installs the handler. While there is no listener, even the first signal ends the process. */
void cor_signals_catch(void);

struct cor_signal_listener;

/* Has the loop call `on_signal` for the first signal. A process has one listener at most. */
struct cor_signal_listener *
cor_signal_listener_new(struct cor_loop *loop, void (*on_signal)(void *arg, int number), void *arg);
void cor_signal_listener_free(struct cor_signal_listener *listener);

#endif
