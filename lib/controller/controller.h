/* One controller at work: whether it can run, its queue, and its passes under way. */
#ifndef COR_CONTROLLER_CONTROLLER_H
#define COR_CONTROLLER_CONTROLLER_H

#include "controller/collector.h"
#include "controller/reconcile.h"

struct cor_controller_instance;

/*
 * Copies `context`, and fills in its sources. `ready` is borrowed, and started whenever
 * cor_controller_step() may have something to do.
 */
struct cor_controller_instance *cor_controller_new(const struct cor_controller_context *context,
                                                   struct cor_timer *ready);
void cor_controller_free(struct cor_controller_instance *instance);

/* Starts or stops the controller, as the state of its kinds allows. A standby only caches. */
void cor_controller_review(struct cor_controller_instance *instance, bool may_write);

/* Begins a pass over the next key, if there is one and room for it. Returns whether it did. */
bool cor_controller_step(struct cor_controller_instance *instance);

/* See cor_manager_has_settled(). */
bool cor_controller_has_settled(const struct cor_controller_instance *instance);

/* See cor_manager_view_new(). */
struct cor_view *cor_controller_view_new(const struct cor_controller_instance *instance);
const struct cor_controller_context *
cor_controller_context(const struct cor_controller_instance *instance);

/* Adds the metrics that every controller has. */
void cor_controller_measure(const struct cor_controller_instance *instance, struct cor_page *page);

/* NULL unless the controller runs and has a meter. It must not outlive the worker. */
struct cor_collector *cor_controller_collector_new(const struct cor_controller_instance *instance);

/* These add to an array what failed in each key's latest pass, and what else it warned of. */
void cor_controller_add_failures(const struct cor_controller_instance *instance, json_t *failures);
void cor_controller_add_warnings(const struct cor_controller_instance *instance, json_t *warnings);

#endif
