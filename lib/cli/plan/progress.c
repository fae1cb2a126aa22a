#include "cli/plan/progress.h"

#include "cli/usage.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_MS = 1000,
    TERMINAL_PERIOD_MS = 200,
    LOG_PERIOD_MS = 5000,
};

#define CLEAR_LINE "\r\033[K"

struct cor_progress {
    const struct cor_dry_run *dry_run;
    struct cor_timer timer;
    bool is_on_terminal;
    bool has_shown;
};

static void show(void *arg)
{
    struct cor_progress *progress = arg;
    struct cor_overlay_traffic traffic = cor_dry_run_traffic(progress->dry_run);
    size_t writes = cor_journal_writes(cor_dry_run_journal(progress->dry_run));

    fputs(progress->is_on_terminal ? CLEAR_LINE : "", stderr);
    if (traffic.copied_objects == 0)
        fprintf(stderr, "Reading the cluster: %.1f MiB", (double)traffic.listed_bytes / (1 << 20));
    else
        fprintf(stderr, "Planning: %zu objects read, %zu writes", traffic.copied_objects, writes);
    fputs(progress->is_on_terminal ? "" : "\n", stderr);

    progress->has_shown = true;
    cor_timer_start(&progress->timer,
                    progress->is_on_terminal ? TERMINAL_PERIOD_MS : LOG_PERIOD_MS);
}

struct cor_progress *cor_progress_new(struct cor_loop *real_loop, const struct cor_dry_run *dry_run)
{
    struct cor_progress *progress = cor_alloc(sizeof *progress);
    progress->dry_run = dry_run;
    progress->is_on_terminal = cor_is_terminal(stderr);
    cor_timer_init(&progress->timer, real_loop, show, progress);
    cor_timer_start(&progress->timer, FIRST_MS);
    return progress;
}

void cor_progress_free(struct cor_progress *progress)
{
    if (!progress)
        return;
    if (progress->is_on_terminal && progress->has_shown)
        fputs(CLEAR_LINE, stderr);
    cor_timer_stop(&progress->timer);
    free(progress);
}
