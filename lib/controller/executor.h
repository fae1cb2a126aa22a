/*
 * Sends every request of one reconcile: its reads of whole objects and of the outside, and the
 * steps of its plan. The object in each reply goes into the cache before anything else runs.
 */
#ifndef COR_CONTROLLER_EXECUTOR_H
#define COR_CONTROLLER_EXECUTOR_H

#include "controller/live_reads.h"
#include "controller/reconcile.h"

/* Set the members from `context` to `arg`, which are borrowed, and zero the rest. */
struct cor_executor {
    const struct cor_controller_context *context;
    const char *key;
    struct cor_live_reads *reads;
    struct cor_expectations *expectations;

    /* Called from the loop when all that was started has ended. It may release the executor. */
    void (*on_idle)(void *arg);
    void *arg;

    struct cor_dlist waiting;
    struct cor_dlist running;
    size_t external_calls; /* under way */
};

/* Cancels what is under way. */
void cor_executor_release(struct cor_executor *executor);

/*
 * These add the pending reads, or a group's steps from `first` on, to what will be started. Steps
 * must be added before the loop gets a turn, while the cache is as the reconciler saw it.
 */
void cor_executor_add_reads(struct cor_executor *executor);
void cor_executor_add_steps(struct cor_executor *executor, struct cor_step *first);

/* What is added after this starts once all that was added before has ended. */
void cor_executor_add_barrier(struct cor_executor *executor);

/* Starts them, 16 at a time. False if all have ended already: `on_idle` will then not come. */
bool cor_executor_start(struct cor_executor *executor);

#endif
