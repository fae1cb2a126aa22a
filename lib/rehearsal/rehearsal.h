/*
 * What controllers would do to a real cluster, found by running them on an overlay of it.
 *
 * They run on the real runtime and a clock that stands still. Call the steps in the order below,
 * and stop at the first that fails: a rehearsal that missed anything has no result.
 */
#ifndef COR_REHEARSAL_REHEARSAL_H
#define COR_REHEARSAL_REHEARSAL_H

#include "rehearsal/journal.h"
#include "rehearsal/overlay.h"
#include "runtime/runtime.h"

struct cor_rehearsal;

/* Borrows the cluster's transport, the loop that it runs on, and all that `options` points to. */
struct cor_rehearsal *cor_rehearsal_new(struct cor_loop *real_loop, struct cor_transport *cluster,
                                        const struct cor_runtime_options *options);
void cor_rehearsal_free(struct cor_rehearsal *rehearsal);
COR_DEFINE_CLEANUP(cor_rehearsal)

/* Lists every kind of every controller that can run, optional ones too. One must be able to. */
bool cor_rehearsal_sync(struct cor_rehearsal *rehearsal, struct cor_error *err);

/* Pretends that `kubectl apply` has been given `manifests`. It may be skipped. */
bool cor_rehearsal_apply(struct cor_rehearsal *rehearsal, const json_t *manifests,
                         struct cor_error *err);

/* Once applied: whether `manifest` gave a controller's primary object that the shard leaves out. */
bool cor_rehearsal_is_outside_shard(const struct cor_rehearsal *rehearsal, const json_t *manifest);

/* Runs the controllers until nothing is left but to wait for a retry or for somebody else. */
bool cor_rehearsal_run(struct cor_rehearsal *rehearsal, struct cor_error *err);

/* Once synced: the unserved kind that keeps `controller` from running, or NULL. */
const struct cor_kind *cor_rehearsal_missing_kind(const struct cor_rehearsal *rehearsal,
                                                  const struct cor_controller *controller);

/* These may be looked at from a timer of the real loop, too. */
const struct cor_journal *cor_rehearsal_journal(const struct cor_rehearsal *rehearsal);
struct cor_overlay_traffic cor_rehearsal_traffic(const struct cor_rehearsal *rehearsal);

/* See cor_runtime_warnings_new(). */
json_t *cor_rehearsal_warnings_new(const struct cor_rehearsal *rehearsal);

#endif
