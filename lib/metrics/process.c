#include "metrics/process.h"

#include <dirent.h>
#include <time.h>
#include <uv.h>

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
