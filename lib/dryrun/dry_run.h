/*
 * The dry run behind `plan`: what controllers would do to a real cluster, found by running them on
 * an overlay of it (dryrun/overlay.h) and keeping a journal of their writes (dryrun/journal.h).
 *
 * They run under the real manager, with a clock that stands still. Call the steps in the order
 * below, and stop at the first that fails: a dry run that missed anything has no result.
 */
#ifndef COR_DRYRUN_DRY_RUN_H
#define COR_DRYRUN_DRY_RUN_H

#include "controller/manager.h"
#include "dryrun/journal.h"
#include "dryrun/overlay.h"
#include "object/validator.h"

struct cor_dry_run;

/* Borrows the cluster's transport, the loop that it runs on, and all that `options` points to. */
struct cor_dry_run *cor_dry_run_new(struct cor_loop *real_loop, struct cor_transport *cluster,
                                    const struct cor_manager_options *options);
void cor_dry_run_free(struct cor_dry_run *dry_run);
COR_DEFINE_CLEANUP(cor_dry_run)

/* Lists every kind of every controller that can run, optional ones too. One must be able to. */
bool cor_dry_run_sync(struct cor_dry_run *dry_run, struct cor_error *err);

/* Has the next step ask `validator` about each manifest, and fail if it has refused any. */
void cor_dry_run_validate_with(struct cor_dry_run *dry_run, struct cor_validator *validator);

/* Pretends that `kubectl apply` has been given `manifests`. It may be skipped. */
bool cor_dry_run_apply(struct cor_dry_run *dry_run, const json_t *manifests, struct cor_error *err);

/* Once applied: whether `manifest` gave a controller's primary object that the shard leaves out. */
bool cor_dry_run_is_outside_shard(const struct cor_dry_run *dry_run, const json_t *manifest);

/* Runs the controllers until nothing is left but to wait for a retry or for somebody else. */
bool cor_dry_run_run(struct cor_dry_run *dry_run, struct cor_error *err);

/* Once synced: the unserved kind that keeps `controller` from running, or NULL. */
const struct cor_kind *cor_dry_run_missing_kind(const struct cor_dry_run *dry_run,
                                                const struct cor_controller *controller);

/* These may be looked at from a timer of the real loop, too. */
const struct cor_journal *cor_dry_run_journal(const struct cor_dry_run *dry_run);
struct cor_overlay_traffic cor_dry_run_traffic(const struct cor_dry_run *dry_run);

/* See cor_manager_warnings_new(). */
json_t *cor_dry_run_warnings_new(const struct cor_dry_run *dry_run);

#endif
