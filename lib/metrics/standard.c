#include "metrics/standard.h"

#include "base/vec.h"
#include "client/address.h"

#include <dirent.h>
#include <stdlib.h>
#include <time.h>
#include <uv.h>

static const struct cor_metric requests = {
    .name = "rest_client_requests_total",
    .help = "Requests to the API server that have ended, resends included.",
    .labels = COR_STRINGS("code", "host", "method"),
};

static const struct cor_metric durations = {
    .name = "rest_client_request_duration_seconds",
    .help = "How long requests other than watches took.",
    .labels = COR_STRINGS("host", "verb"),
};

static const struct cor_buckets duration_buckets = {
    {0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60}};

struct method {
    json_t *counts; /* by the value of the label `code` */
    struct cor_histogram durations;
    char *name;
};

struct cor_client_metrics {
    struct cor_client *client;
    char *host;
    struct cor_vec methods;
};

static struct method *find_or_add_method(struct cor_client_metrics *metrics, const char *name)
{
    cor_vec_each (struct method, method, &metrics->methods) {
        if (cor_str_equal(method->name, name))
            return method;
    }
    struct method *method = cor_alloc(sizeof *method);
    *method = (struct method){.name = cor_str_copy(name), .counts = cor_object_new()};
    cor_vec_push(&metrics->methods, method);
    return method;
}

static void on_attempt(void *metrics, const struct cor_request *request, int status,
                       uint64_t duration_ms)
{
    struct method *method = find_or_add_method(metrics, request->method);
    cor_auto_free char *code = status ? cor_format("%d", status) : cor_str_copy("<error>");
    cor_set_int(method->counts, cor_get_int(method->counts, 0, code) + 1, code);
    if (!request->is_watch)
        cor_histogram_observe(&method->durations, &duration_buckets, (double)duration_ms / 1000);
}

struct cor_client_metrics *cor_client_metrics_new(struct cor_client *client, const char *server)
{
    cor_auto_address address = {0};
    cor_address_parse(&address, server, "https", NULL);

    struct cor_client_metrics *metrics = cor_alloc(sizeof *metrics);
    *metrics = (struct cor_client_metrics){.client = client,
                                           .host = cor_str_copy(address.authority ?: "")};
    cor_client_observe(client, on_attempt, metrics);
    return metrics;
}

void cor_client_metrics_free(struct cor_client_metrics *metrics)
{
    if (!metrics)
        return;
    cor_client_observe(metrics->client, NULL, NULL);
    cor_vec_each (struct method, method, &metrics->methods) {
        json_decref(method->counts);
        free(method->name);
        free(method);
    }
    cor_vec_release(&metrics->methods);
    free(metrics->host);
    free(metrics);
}

void cor_client_metrics_measure(const struct cor_client_metrics *metrics, struct cor_page *page)
{
    cor_vec_each (const struct method, method, &metrics->methods) {
        cor_page_histogram(page, &durations, COR_STRINGS(metrics->host, method->name),
                           &duration_buckets, &method->durations);
        cor_each_member (code, count, method->counts)
            cor_page_counter(page, &requests, COR_STRINGS(code, metrics->host, method->name),
                             (double)cor_as_int(count, 0));
    }
}

static const struct cor_metric cpu_seconds = {
    .name = "process_cpu_seconds_total",
    .help = "User and system CPU time used.",
};

static const struct cor_metric resident_bytes = {
    .name = "process_resident_memory_bytes",
    .help = "Resident memory, shared libraries included.",
};

static const struct cor_metric open_fds = {
    .name = "process_open_fds",
    .help = "Open file descriptors.",
};

static const struct cor_metric start_time = {
    .name = "process_start_time_seconds",
    .help = "When the process started, since the Unix epoch.",
};

static void count_descriptors(struct cor_page *page)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    int count = -1; /* one is the folder's own */
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    cor_page_gauge(page, &open_fds, NULL, count);
}

void cor_process_measure(struct cor_page *page, int64_t started_unix_seconds)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    cor_page_counter(page, &cpu_seconds, NULL, (double)used.tv_sec + (double)used.tv_nsec / 1e9);
    cor_page_gauge(page, &start_time, NULL, (double)started_unix_seconds);

    size_t bytes;
    if (uv_resident_set_memory(&bytes) == 0)
        cor_page_gauge(page, &resident_bytes, NULL, (double)bytes);
    count_descriptors(page);
}
