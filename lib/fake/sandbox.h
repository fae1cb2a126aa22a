/* Controllers under the real manager, with the fake API server and a simulated clock. */
#ifndef COR_FAKE_SANDBOX_H
#define COR_FAKE_SANDBOX_H

#include "events/recorder.h"
#include "fake/apiserver.h"

#include <coracle/controller.h>

struct cor_sandbox;

/* Borrows `controllers`, which ends in NULL. Serves their kinds, but none that has a successor. */
struct cor_sandbox *cor_sandbox_new(const struct cor_controller *const *controllers,
                                    int64_t unix_seconds);
void cor_sandbox_free(struct cor_sandbox *sandbox);
COR_DEFINE_CLEANUP(cor_sandbox)

/* Replaces the settings, which are borrowed, from the next start of the controllers on. */
void cor_sandbox_configure(struct cor_sandbox *sandbox, const json_t *settings);

/* Tells `listener` of each Event, from the next start of the controllers on. */
void cor_sandbox_listen(struct cor_sandbox *sandbox, struct cor_event_listener listener);

/*
 * From the next start too, sends calls to the outside through `transport`, which is borrowed. With
 * `is_dry_run`, only reads are sent.
 */
void cor_sandbox_call_through(struct cor_sandbox *sandbox, struct cor_transport *transport,
                              bool is_dry_run);

/* Has `on_idle` called whenever the controllers settle after a change. It may store objects. */
void cor_sandbox_on_idle(struct cor_sandbox *sandbox, void (*on_idle)(void *arg), void *arg);

/*
 * Stores `objects`. A kind that has a successor is served if it is among them, and the successor
 * is then served only if it is among them too.
 */
void cor_sandbox_load(struct cor_sandbox *sandbox, const json_t *objects);

struct cor_fake_server *cor_sandbox_server(struct cor_sandbox *sandbox);
struct cor_loop *cor_sandbox_loop(struct cor_sandbox *sandbox);

/*
 * Starts the controllers if need be, and runs until nothing is left but to wait for a retry or a
 * recheck; the clock stands still. Fails if the controllers keep writing.
 */
bool cor_sandbox_settle(struct cor_sandbox *sandbox, struct cor_error *err);

/* Lets that much time pass for controllers that have settled. Fails as settling does. */
bool cor_sandbox_advance(struct cor_sandbox *sandbox, uint64_t duration_ms, struct cor_error *err);

/* Discards the manager with its caches and queues, as a crash would. Settling starts a new one. */
void cor_sandbox_restart(struct cor_sandbox *sandbox);

/* As cor_manager_channel(). It starts the controllers if need be. */
struct cor_channel *cor_sandbox_channel(struct cor_sandbox *sandbox,
                                        const struct cor_controller *controller);

/* As cor_manager_view_new(), once it has settled. */
struct cor_view *cor_sandbox_view_new(const struct cor_sandbox *sandbox,
                                      const struct cor_controller *controller);

/* What failed in each key's latest reconcile, sorted: "<Kind> '<key>': <message>". */
json_t *cor_sandbox_failures_new(const struct cor_sandbox *sandbox);

/* See cor_manager_warnings_new(). */
json_t *cor_sandbox_warnings_new(const struct cor_sandbox *sandbox);

#endif
