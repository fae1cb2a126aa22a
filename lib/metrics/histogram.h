/* Durations, counted in buckets. An observation allocates nothing. */
#ifndef COR_METRICS_HISTOGRAM_H
#define COR_METRICS_HISTOGRAM_H

#include <coracle/memory.h>

enum {
    COR_BUCKET_LIMIT = 40
};

/* Upper bounds in seconds, ascending. Those that are left out are 0. */
struct cor_buckets {
    double bounds[COR_BUCKET_LIMIT + 1];
};

/* Zeroed is ready. It must always be used with the same buckets. */
struct cor_histogram {
    uint64_t counts[COR_BUCKET_LIMIT + 1]; /* not cumulative; one more than there are bounds */
    double sum_seconds;
};

void cor_histogram_observe(struct cor_histogram *histogram, const struct cor_buckets *buckets,
                           double seconds);

/*
 * A monotonic reading in seconds, finer than the loop's clock. It is never simulated, so it is for
 * metrics alone: nothing may be decided by it.
 */
double cor_stopwatch_seconds(void);

#endif
