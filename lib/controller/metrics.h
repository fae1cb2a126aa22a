/*
 * The metrics of a controller and its queue, under controller-runtime's names. Stats start zeroed.
 */
#ifndef COR_CONTROLLER_METRICS_H
#define COR_CONTROLLER_METRICS_H

#include "base/vec.h"
#include "metrics/exposition.h"

struct cor_reconcile_result;

extern const struct cor_buckets cor_workqueue_buckets;

struct cor_workqueue_stats {
    uint64_t adds;
    uint64_t retries;
    struct cor_histogram queue_durations; /* these two with cor_workqueue_buckets */
    struct cor_histogram work_durations;

    /* As of now. */
    size_t depth;
    double unfinished_seconds;
    double longest_seconds;
};

void cor_workqueue_stats_measure(const struct cor_workqueue_stats *stats, const char *controller,
                                 struct cor_page *page);

struct cor_reconcile_stats {
    uint64_t successes;
    uint64_t errors;
    uint64_t terminal_errors; /* among the errors */
    uint64_t requeues;
    uint64_t rechecks;
    struct cor_histogram durations;
};

void cor_reconcile_stats_add(struct cor_reconcile_stats *stats,
                             const struct cor_reconcile_result *result, double seconds);

/* `active` reconciles are under way, of at most `limit`. */
void cor_reconcile_stats_measure(const struct cor_reconcile_stats *stats, const char *controller,
                                 size_t active, size_t limit, struct cor_page *page);

/* Adds the size and health of the caches, summed for each kind over all `clusters`. */
void cor_caches_measure(const struct cor_vec *clusters, struct cor_page *page);

#endif
