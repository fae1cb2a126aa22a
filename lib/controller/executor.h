/*
 * Every request of one pass over a key: its reads, and the steps of its plan. What each reply says
 * goes into the cache before anything else runs.
 */
#ifndef COR_CONTROLLER_EXECUTOR_H
#define COR_CONTROLLER_EXECUTOR_H

#include "base/dlist.h"
#include "cluster/cluster.h"
#include "controller/live_reads.h"
#include "controller/news.h"
#include "controller/observer.h"
#include "controller/plan.h"

/* Fill the first part and zero the rest. Everything is borrowed. */
struct cor_executor {
    struct cor_loop *loop;
    struct cor_client *client;
    struct cor_cluster *cluster;
    const struct cor_controller *controller; /* for the log and the witness */
    const char *key;                         /* likewise */
    struct cor_observer *observer;           /* or NULL */
    struct cor_live_reads *reads;

    json_t *unsettled_names; /* see controller/suffix.h */

    struct cor_news *news; /* from which the status that it stores is dismissed */
    bool dismisses_creates;

    /* Called from the loop when all that was started has ended. It may release the executor. */
    void (*on_idle)(void *arg);
    void *arg;

    struct cor_dlist waiting;
    struct cor_dlist running;
};

/* Cancels what is under way. */
void cor_executor_release(struct cor_executor *executor);

/* Adds the pending reads, or a group's steps from `first` on, to what will be started. Steps are
 * added in the turn of the loop in which they were planned. */
void cor_executor_add_reads(struct cor_executor *executor);
void cor_executor_add_steps(struct cor_executor *executor, struct cor_step *first);

/* Starts them, 16 at a time. Returns false if all have ended already, so `on_idle` will not come.
 */
bool cor_executor_start(struct cor_executor *executor);

#endif
