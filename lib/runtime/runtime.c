#include "runtime/runtime.h"

#include "base/slice.h"
#include "runtime/worker.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLICE_MS = 10,
    STOP_POLL_MS = 10,
    STOP_LIMIT_MS = 20000,
};

struct cor_runtime {
    struct cor_loop *loop;
    struct cor_client *client;
    struct cor_cache *cache;
    struct cor_recorder *recorder;
    struct cor_vec workers;
    struct cor_timer work;
    int slice_rounds;
    bool is_standby;

    struct cor_timer stop_poll;
    uint64_t stop_deadline_ms;
    void (*on_stopped)(void *arg); /* set while stopping */
    void *stop_arg;
};

static bool step_each_worker(struct cor_runtime *runtime)
{
    bool has_worked = false;
    cor_vec_each (struct cor_worker, worker, &runtime->workers)
        has_worked |= cor_worker_step(worker);
    return has_worked;
}

/* Controllers take turns, and I/O gets one between slices, however many keys wait. */
static void work(void *arg)
{
    struct cor_runtime *runtime = arg;
    struct cor_slice slice = cor_slice_of(runtime->loop, SLICE_MS, runtime->slice_rounds);

    while (!runtime->on_stopped && step_each_worker(runtime)) {
        if (!cor_slice_goes_on(&slice)) {
            cor_timer_start(&runtime->work, 0);
            return;
        }
    }
}

static void review(void *arg)
{
    struct cor_runtime *runtime = arg;
    cor_vec_each (struct cor_worker, worker, &runtime->workers)
        cor_worker_review(worker, !runtime->is_standby);
}

static void poll_stop(void *arg)
{
    struct cor_runtime *runtime = arg;
    if (cor_client_writes_in_flight(runtime->client) > 0 &&
        cor_loop_now_ms(runtime->loop) < runtime->stop_deadline_ms)
        cor_timer_start(&runtime->stop_poll, STOP_POLL_MS);
    else
        runtime->on_stopped(runtime->stop_arg);
}

struct cor_runtime *cor_runtime_new(struct cor_loop *loop, struct cor_client *client,
                                    const struct cor_runtime_options *options)
{
    struct cor_runtime *runtime = cor_alloc(sizeof *runtime);
    *runtime = (struct cor_runtime){
        .loop = loop,
        .client = client,
        .cache = cor_cache_new(loop, client, options->namespaces, review, runtime),
        .recorder = cor_recorder_new(loop, client),
        .slice_rounds = options->is_prompt ? 1 : COR_SLICE_STEPS,
        .is_standby = options->is_standby,
    };
    cor_timer_init(&runtime->work, loop, work, runtime);
    cor_timer_init(&runtime->stop_poll, loop, poll_stop, runtime);

    for (const struct cor_controller *const *each = options->controllers; *each; each++) {
        struct cor_pass_context context = {
            .loop = loop,
            .client = client,
            .cache = runtime->cache,
            .recorder = runtime->recorder,
            .controller = *each,
            .namespaces = options->namespaces,
            .shard = options->shard,
            .witness = options->witness,
            .may_poll = options->may_poll,
            .sources = {.settings = options->settings, .is_offline = options->is_offline},
        };
        cor_vec_push(&runtime->workers, cor_worker_new(&context, &runtime->work));
    }
    return runtime;
}

void cor_runtime_free(struct cor_runtime *runtime)
{
    if (!runtime)
        return;
    cor_vec_each (struct cor_worker, worker, &runtime->workers)
        cor_worker_free(worker);
    cor_vec_release(&runtime->workers);
    cor_recorder_free(runtime->recorder);
    cor_cache_free(runtime->cache);
    cor_timer_stop(&runtime->work);
    cor_timer_stop(&runtime->stop_poll);
    free(runtime);
}

void cor_runtime_start(struct cor_runtime *runtime)
{
    runtime->is_standby = false;
    review(runtime);
}

void cor_runtime_lead(struct cor_runtime *runtime)
{
    /* The last leader's final writes may not have reached our watches yet. */
    runtime->is_standby = false;
    cor_cache_relist(runtime->cache);
}

void cor_runtime_stop(struct cor_runtime *runtime, void (*on_stopped)(void *arg), void *arg)
{
    runtime->on_stopped = on_stopped;
    runtime->stop_arg = arg;
    runtime->stop_deadline_ms = cor_loop_now_ms(runtime->loop) + STOP_LIMIT_MS;
    cor_client_hold_writes(runtime->client);
    cor_timer_start(&runtime->stop_poll, 0);
}

bool cor_runtime_is_stopping(const struct cor_runtime *runtime)
{
    return runtime->on_stopped;
}

bool cor_runtime_has_settled(const struct cor_runtime *runtime)
{
    cor_vec_each (const struct cor_worker, worker, &runtime->workers) {
        if (!cor_worker_has_settled(worker))
            return false;
    }
    return true;
}

static const struct cor_worker *worker_of(const struct cor_runtime *runtime,
                                          const struct cor_controller *controller)
{
    cor_vec_each (const struct cor_worker, worker, &runtime->workers) {
        if (cor_worker_context(worker)->controller == controller)
            return worker;
    }
    return NULL;
}

struct cor_view *cor_runtime_view_new(const struct cor_runtime *runtime,
                                      const struct cor_controller *controller)
{
    const struct cor_worker *worker = worker_of(runtime, controller);
    return worker ? cor_worker_view_new(worker) : NULL;
}

const struct cor_sources *cor_runtime_sources(const struct cor_runtime *runtime,
                                              const struct cor_controller *controller)
{
    return &cor_worker_context(worker_of(runtime, controller))->sources;
}

void cor_runtime_measure(const struct cor_runtime *runtime, struct cor_page *page)
{
    cor_vec_each (const struct cor_worker, worker, &runtime->workers)
        cor_worker_measure(worker, page);
    cor_cache_measure(runtime->cache, page);
}

void cor_runtime_start_gaugings(const struct cor_runtime *runtime, struct cor_vec *gaugings)
{
    cor_vec_each (const struct cor_worker, worker, &runtime->workers) {
        struct cor_gauging *gauging = cor_worker_gauging_new(worker);
        if (gauging)
            cor_vec_push(gaugings, gauging);
    }
}

static int compare_strings(const json_t *a, const json_t *b)
{
    return strcmp(cor_as_str(a), cor_as_str(b));
}

static json_t *lines_new(const struct cor_runtime *runtime,
                         void (*add_lines)(const struct cor_worker *, json_t *))
{
    json_t *lines = cor_array_new();
    cor_vec_each (const struct cor_worker, worker, &runtime->workers)
        add_lines(worker, lines);
    cor_list_sort(lines, compare_strings);
    return lines;
}

json_t *cor_runtime_failures_new(const struct cor_runtime *runtime)
{
    return lines_new(runtime, cor_worker_add_failures);
}

json_t *cor_runtime_warnings_new(const struct cor_runtime *runtime)
{
    return lines_new(runtime, cor_worker_add_warnings);
}
