#include "metrics/histogram.h"

#include <uv.h>

void cor_histogram_observe(struct cor_histogram *histogram, const struct cor_buckets *buckets,
                           double seconds)
{
    size_t i = 0;
    while (buckets->bounds[i] > 0 && seconds > buckets->bounds[i])
        i++;
    histogram->counts[i]++;
    histogram->sum_seconds += seconds;
}

double cor_stopwatch_seconds(void)
{
    return (double)uv_hrtime() / 1e9;
}
