/*
 * A page of metrics in Prometheus' text format.
 *
 * There is no registry. Each part of the program keeps plain counters of its own, and adds them to
 * a page when it is asked to. Samples may come in any order: the page groups them by metric.
 */
#ifndef COR_METRICS_EXPOSITION_H
#define COR_METRICS_EXPOSITION_H

#include <coracle/buf.h>
#include <coracle/memory.h>
#include <coracle/meter.h>

/* Durations, counted in buckets. An observation allocates nothing. */

enum {
    COR_BUCKET_LIMIT = 40
};

/* Upper bounds in seconds, ascending. A 0 ends the list. */
struct cor_buckets {
    double bounds[COR_BUCKET_LIMIT + 1];
};

/* Zero it to initialise it. It must always be used with the same buckets. */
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

#define COR_PAGE_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

struct cor_page *cor_page_new(void);
void cor_page_free(struct cor_page *page);
COR_DEFINE_CLEANUP(cor_page)

/* As cor_page_gauge(). A metric is of one type, and must outlive the page. */
void cor_page_counter(struct cor_page *page, const struct cor_metric *metric,
                      const char *const *values, double total);
void cor_page_histogram(struct cor_page *page, const struct cor_metric *metric,
                        const char *const *values, const struct cor_buckets *buckets,
                        const struct cor_histogram *histogram);

/* Moves all that `other` holds to `page`. A metric that both have is still printed only once. */
void cor_page_merge(struct cor_page *page, struct cor_page *other);

/* Moves all that the page holds to the end of `out`, by the metrics' names. */
void cor_page_print(struct cor_page *page, struct cor_buf *out);

#endif
