#include "controller/metrics.h"

#include "controller/reconcile.h"

#define QUEUE_LABELS COR_STRINGS("controller", "name")
#define CONTROLLER_LABELS COR_STRINGS("controller")

static const struct cor_metric depth = {
    .name = "workqueue_depth",
    .help = "Keys that wait for their turn.",
    .labels = QUEUE_LABELS,
};

static const struct cor_metric adds = {
    .name = "workqueue_adds_total",
    .help = "Keys added that were not already waiting.",
    .labels = QUEUE_LABELS,
};

static const struct cor_metric retries = {
    .name = "workqueue_retries_total",
    .help = "Keys put off until later, after a failure or for another look.",
    .labels = QUEUE_LABELS,
};

static const struct cor_metric queue_durations = {
    .name = "workqueue_queue_duration_seconds",
    .help = "How long keys waited for their turn.",
    .labels = QUEUE_LABELS,
};

static const struct cor_metric work_durations = {
    .name = "workqueue_work_duration_seconds",
    .help = "How long turns took.",
    .labels = QUEUE_LABELS,
};

static const struct cor_metric unfinished = {
    .name = "workqueue_unfinished_work_seconds",
    .help = "The summed age of the turns under way.",
    .labels = QUEUE_LABELS,
};

static const struct cor_metric longest = {
    .name = "workqueue_longest_running_processor_seconds",
    .help = "The age of the oldest turn under way.",
    .labels = QUEUE_LABELS,
};

const struct cor_buckets cor_workqueue_buckets = {
    {1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 100, 1000}};

void cor_workqueue_stats_measure(const struct cor_workqueue_stats *stats, const char *controller,
                                 struct cor_page *page)
{
    const char *const *labels = COR_STRINGS(controller, controller);
    cor_page_gauge(page, &depth, labels, (double)stats->depth);
    cor_page_counter(page, &adds, labels, (double)stats->adds);
    cor_page_counter(page, &retries, labels, (double)stats->retries);
    cor_page_histogram(page, &queue_durations, labels, &cor_workqueue_buckets,
                       &stats->queue_durations);
    cor_page_histogram(page, &work_durations, labels, &cor_workqueue_buckets,
                       &stats->work_durations);
    cor_page_gauge(page, &unfinished, labels, stats->unfinished_seconds);
    cor_page_gauge(page, &longest, labels, stats->longest_seconds);
}

static const struct cor_metric results = {
    .name = "controller_runtime_reconcile_total",
    .help = "Reconciles, by how they ended.",
    .labels = COR_STRINGS("controller", "result"),
};

static const struct cor_metric errors = {
    .name = "controller_runtime_reconcile_errors_total",
    .help = "Reconciles that failed.",
    .labels = CONTROLLER_LABELS,
};

static const struct cor_metric terminal_errors = {
    .name = "controller_runtime_terminal_reconcile_errors_total",
    .help = "Reconciles that failed in a way that no retry can mend.",
    .labels = CONTROLLER_LABELS,
};

static const struct cor_metric durations = {
    .name = "controller_runtime_reconcile_time_seconds",
    .help = "How long reconciles took, their reads and writes included.",
    .labels = CONTROLLER_LABELS,
};

static const struct cor_metric active_workers = {
    .name = "controller_runtime_active_workers",
    .help = "Reconciles under way.",
    .labels = CONTROLLER_LABELS,
};

static const struct cor_metric worker_limit = {
    .name = "controller_runtime_max_concurrent_reconciles",
    .help = "How many reconciles may be under way.",
    .labels = CONTROLLER_LABELS,
};

static const struct cor_buckets reconcile_buckets = {{
    0.005, 0.01, 0.025, 0.05, 0.1,  0.15, 0.2,  0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6,
    0.7,   0.8,  0.9,   1,    1.25, 1.5,  1.75, 2,    2.5, 3,    3.5, 4,    4.5, 5,
    6,     7,    8,     9,    10,   15,   20,   25,   30,  40,   50,  60,
}};

void cor_reconcile_stats_add(struct cor_reconcile_stats *stats,
                             const struct cor_reconcile_result *result, double seconds)
{
    cor_histogram_observe(&stats->durations, &reconcile_buckets, seconds);
    if (cor_len(result->failures) > 0) {
        stats->errors++;
        stats->terminal_errors += result->retry == COR_RETRY_NONE;
    } else if (result->retry != COR_RETRY_NONE) {
        stats->requeues++;
    } else if (result->has_recheck) {
        stats->rechecks++;
    } else {
        stats->successes++;
    }
}

void cor_reconcile_stats_measure(const struct cor_reconcile_stats *stats, const char *controller,
                                 size_t active, size_t limit, struct cor_page *page)
{
    cor_page_counter(page, &results, COR_STRINGS(controller, "success"), (double)stats->successes);
    cor_page_counter(page, &results, COR_STRINGS(controller, "error"), (double)stats->errors);
    cor_page_counter(page, &results, COR_STRINGS(controller, "requeue"), (double)stats->requeues);
    cor_page_counter(page, &results, COR_STRINGS(controller, "requeue_after"),
                     (double)stats->rechecks);

    const char *const *labels = COR_STRINGS(controller);
    cor_page_counter(page, &errors, labels, (double)stats->errors);
    cor_page_counter(page, &terminal_errors, labels, (double)stats->terminal_errors);
    cor_page_histogram(page, &durations, labels, &reconcile_buckets, &stats->durations);
    cor_page_gauge(page, &active_workers, labels, (double)active);
    cor_page_gauge(page, &worker_limit, labels, (double)limit);
}

static const struct cor_metric cache_objects = {
    .name = "coracle_cache_objects",
    .help = "Objects in the cache.",
    .labels = COR_STRINGS("group", "kind"),
};

static const struct cor_metric cache_bytes = {
    .name = "coracle_cache_bytes",
    .help = "The size of the text that the cache keeps of them.",
    .labels = COR_STRINGS("group", "kind"),
};

static const struct cor_metric watch_failing = {
    .name = "coracle_watch_failing",
    .help = "1 from a failed list or watch until it recovers, else 0.",
    .labels = COR_STRINGS("group", "kind"),
};

/* Takes the informers of the first one's kind out of `informers`, and measures them together. */
static void measure_first_kind(struct cor_vec *informers, struct cor_page *page)
{
    const struct cor_kind *kind = cor_shared_informer_kind(informers->items[0]);
    struct cor_shared_informer_usage usage = {0};
    for (size_t i = informers->len; i-- > 0;) {
        const struct cor_shared_informer *informer = informers->items[i];
        if (cor_kind_equal(cor_shared_informer_kind(informer), kind)) {
            cor_shared_informer_add_usage(informer, &usage);
            cor_vec_remove(informers, informer);
        }
    }
    if (usage.informers == 0)
        return;

    const char *const *labels = COR_STRINGS(kind->group, kind->name);
    cor_page_gauge(page, &cache_objects, labels, (double)usage.objects);
    cor_page_gauge(page, &cache_bytes, labels, (double)usage.bytes);
    cor_page_gauge(page, &watch_failing, labels, usage.failing > 0);
}

void cor_caches_measure(const struct cor_vec *clusters, struct cor_page *page)
{
    cor_auto_vec informers = {0};
    cor_vec_each (const struct cor_cluster, cluster, clusters) {
        cor_vec_each (const struct cor_shared_informer, informer, &cluster->informers)
            cor_vec_push(&informers, informer);
    }
    while (informers.len > 0)
        measure_first_kind(&informers, page);
}
