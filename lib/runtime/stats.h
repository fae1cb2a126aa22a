/* What a controller and its queue count, and how controller-runtime names it. Zeroed is ready. */
#ifndef COR_RUNTIME_STATS_H
#define COR_RUNTIME_STATS_H

#include "metrics/page.h"

struct cor_pass_result;

extern const struct cor_buckets cor_queue_buckets;

struct cor_queue_stats {
    uint64_t adds;
    uint64_t retries;
    struct cor_histogram waits; /* these two with cor_queue_buckets */
    struct cor_histogram turns;

    /* As of now. */
    size_t depth;
    double unfinished_seconds;
    double longest_seconds;
};

void cor_queue_stats_measure(const struct cor_queue_stats *stats, const char *controller,
                             struct cor_page *page);

struct cor_pass_stats {
    uint64_t successes;
    uint64_t errors;
    uint64_t terminal_errors; /* among the errors */
    uint64_t requeues;
    uint64_t rechecks;
    struct cor_histogram durations;
};

void cor_pass_stats_add(struct cor_pass_stats *stats, const struct cor_pass_result *result,
                        double seconds);

/* `active` passes are under way, of at most `limit`. */
void cor_pass_stats_measure(const struct cor_pass_stats *stats, const char *controller,
                            size_t active, size_t limit, struct cor_page *page);

#endif
