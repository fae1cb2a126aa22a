/* One controller at work: whether it can run, its queue, and its passes under way. */
#ifndef COR_RUNTIME_WORKER_H
#define COR_RUNTIME_WORKER_H

#include "runtime/gauging.h"
#include "runtime/pass.h"

struct cor_worker;

/*
 * Copies `context`, and fills in its sources. `ready` is borrowed, and started whenever
 * cor_worker_step() may have something to do.
 */
struct cor_worker *cor_worker_new(const struct cor_pass_context *context, struct cor_timer *ready);
void cor_worker_free(struct cor_worker *worker);

/* Starts or stops the controller, as the state of its kinds allows. A standby only caches. */
void cor_worker_review(struct cor_worker *worker, bool may_write);

/* Begins a pass over the next key, if there is one and room for it. Returns whether it did. */
bool cor_worker_step(struct cor_worker *worker);

/* See cor_runtime_has_settled(). */
bool cor_worker_has_settled(const struct cor_worker *worker);

/* See cor_runtime_view_new(). */
struct cor_view *cor_worker_view_new(const struct cor_worker *worker);
const struct cor_pass_context *cor_worker_context(const struct cor_worker *worker);

/* Adds the metrics that every controller has. */
void cor_worker_measure(const struct cor_worker *worker, struct cor_page *page);

/* NULL unless the controller runs and has a meter. It must not outlive the worker. */
struct cor_gauging *cor_worker_gauging_new(const struct cor_worker *worker);

/* These add to an array what failed in each key's latest pass, and what else it warned of. */
void cor_worker_add_failures(const struct cor_worker *worker, json_t *failures);
void cor_worker_add_warnings(const struct cor_worker *worker, json_t *warnings);

#endif
