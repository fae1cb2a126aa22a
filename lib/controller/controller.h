/* One controller at work: whether it can run, its work queue, and its reconciles under way. */
#ifndef COR_CONTROLLER_CONTROLLER_H
#define COR_CONTROLLER_CONTROLLER_H

#include "controller/reconcile.h"
#include "external/channel.h"

struct cor_controller_instance;

/*
 * Copies `context`, and fills in its sources. `ready` is borrowed, and started whenever
 * cor_controller_process_next() may have something to do.
 */
struct cor_controller_instance *cor_controller_new(const struct cor_controller_context *context,
                                                   struct cor_timer *ready);
void cor_controller_free(struct cor_controller_instance *instance);

/*
 * Starts, pauses or stops it, to match the cluster and its informers. A standby only fills caches.
 */
void cor_controller_update(struct cor_controller_instance *instance, bool may_write);

/* Starts to reconcile the next key, if there is one and room for it. Returns whether it did. */
bool cor_controller_process_next(struct cor_controller_instance *instance);

/* Whether a reconcile is under way. After it has been stopped, the end of each starts `ready`. */
bool cor_controller_is_busy(const struct cor_controller_instance *instance);

bool cor_controller_is_started(const struct cor_controller_instance *instance);

/* See cor_manager_has_settled(). */
bool cor_controller_has_settled(const struct cor_controller_instance *instance);

/* See cor_manager_view_new(). */
struct cor_view *cor_controller_view_new(const struct cor_controller_instance *instance);
const struct cor_controller_context *
cor_controller_context(const struct cor_controller_instance *instance);

/* NULL unless the controller has `listen`. */
struct cor_channel *cor_controller_channel(const struct cor_controller_instance *instance);

/* Adds the metrics that every controller has. */
void cor_controller_measure(const struct cor_controller_instance *instance, struct cor_page *page);

/* These add to an array what failed in each key's latest reconcile, and what else it warned of. */
void cor_controller_add_failures(const struct cor_controller_instance *instance, json_t *failures);
void cor_controller_add_warnings(const struct cor_controller_instance *instance, json_t *warnings);

#endif
