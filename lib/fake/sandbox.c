#include "fake/sandbox.h"

#include "base/vec.h"
#include "controller/manager.h"

#include <stdlib.h>

enum {
    SEED = 1,
    BASE_STEPS = 20000,
    STEPS_PER_BYTE = 4,
};

struct cor_sandbox {
    struct cor_manager_options options;
    struct cor_loop *loop;
    struct cor_fake_server *server;
    struct cor_client *client;   /* NULL while stopped */
    struct cor_manager *manager; /* likewise */

    void (*on_idle)(void *arg); /* or NULL */
    void *idle_arg;
    uint64_t idle_version; /* of the storage, when that was last called */
};

static bool has_kind(const json_t *objects, const struct cor_kind *kind)
{
    cor_each (object, objects) {
        if (cor_is_kind(object, kind))
            return true;
    }
    return false;
}

static void serve_kinds(struct cor_sandbox *sandbox, const json_t *objects)
{
    cor_auto_vec kinds = {0};
    for (const struct cor_controller *const *each = sandbox->options.controllers; *each; each++) {
        cor_vec_push(&kinds, (*each)->primary->kind);
        for (const struct cor_watch *const *watch = (*each)->watches; watch && *watch; watch++)
            cor_vec_push(&kinds, (*watch)->kind);
    }

    cor_vec_each (const struct cor_kind, kind, &kinds)
        cor_fake_server_serve(sandbox->server, kind, !kind->successor || has_kind(objects, kind));
    cor_vec_each (const struct cor_kind, kind, &kinds) {
        if (kind->successor && has_kind(objects, kind) && !has_kind(objects, kind->successor))
            cor_fake_server_serve(sandbox->server, kind->successor, false);
    }
}

struct cor_sandbox *cor_sandbox_new(const struct cor_controller *const *controllers,
                                    int64_t unix_seconds)
{
    struct cor_sandbox *sandbox = cor_alloc(sizeof *sandbox);
    sandbox->options.controllers = controllers;
    sandbox->options.is_offline = true;
    sandbox->loop = cor_loop_simulated_new(SEED, unix_seconds);
    sandbox->server = cor_fake_server_new(sandbox->loop);
    serve_kinds(sandbox, NULL);
    return sandbox;
}

void cor_sandbox_free(struct cor_sandbox *sandbox)
{
    if (!sandbox)
        return;
    cor_sandbox_restart(sandbox);
    cor_fake_server_free(sandbox->server);
    cor_loop_free(sandbox->loop);
    free(sandbox);
}

void cor_sandbox_configure(struct cor_sandbox *sandbox, const json_t *settings)
{
    sandbox->options.settings = settings;
}

void cor_sandbox_listen(struct cor_sandbox *sandbox, struct cor_event_listener listener)
{
    sandbox->options.event_listener = listener;
}

void cor_sandbox_call_through(struct cor_sandbox *sandbox, struct cor_transport *transport,
                              bool is_dry_run)
{
    sandbox->options.is_dry_run = is_dry_run;
    sandbox->options.external = transport;
}

void cor_sandbox_on_idle(struct cor_sandbox *sandbox, void (*on_idle)(void *arg), void *arg)
{
    sandbox->on_idle = on_idle;
    sandbox->idle_arg = arg;
}

void cor_sandbox_load(struct cor_sandbox *sandbox, const json_t *objects)
{
    serve_kinds(sandbox, objects);
    cor_each (object, objects)
        cor_fake_server_put(sandbox->server, object);
}

struct cor_fake_server *cor_sandbox_server(struct cor_sandbox *sandbox)
{
    return sandbox->server;
}

struct cor_loop *cor_sandbox_loop(struct cor_sandbox *sandbox)
{
    return sandbox->loop;
}

/*
 * How many timers may fire before we give up. One object can ask for any number of children, but
 * it has to spell each of them out, so the work of controllers that do settle is bounded by the
 * size of what is stored.
 */
static size_t step_budget(const struct cor_fake_server *server)
{
    json_auto_t *objects = cor_fake_server_objects_new(server);
    cor_auto_buf text = {0};
    size_t steps = BASE_STEPS;
    cor_each (object, objects) {
        cor_buf_truncate(&text, 0);
        cor_json_write(&text, object);
        steps += STEPS_PER_BYTE * text.len;
    }
    return steps;
}

/* Calls `on_idle` if the storage has changed since its last call. Returns whether it did. */
static bool tell_of_change(struct cor_sandbox *sandbox)
{
    uint64_t version = cor_storage_version(cor_fake_server_storage(sandbox->server));
    if (!sandbox->on_idle || version == sandbox->idle_version)
        return false;
    sandbox->idle_version = version;
    sandbox->on_idle(sandbox->idle_arg);
    return true;
}

static bool settle_within(struct cor_sandbox *sandbox, size_t steps, struct cor_error *err)
{
    for (; steps; steps--) {
        if (!cor_loop_step(sandbox->loop, 0) && !tell_of_change(sandbox))
            return true;
    }
    return cor_fail(err, COR_E_BUG, "the controllers keep writing and never settle");
}

static void start(struct cor_sandbox *sandbox)
{
    if (sandbox->manager)
        return;
    sandbox->client = cor_client_new(sandbox->loop, cor_fake_server_transport(sandbox->server));
    sandbox->manager = cor_manager_new(sandbox->loop, sandbox->client, &sandbox->options);
}

struct cor_channel *cor_sandbox_channel(struct cor_sandbox *sandbox,
                                        const struct cor_controller *controller)
{
    start(sandbox);
    return cor_manager_channel(sandbox->manager, controller);
}

bool cor_sandbox_settle(struct cor_sandbox *sandbox, struct cor_error *err)
{
    start(sandbox);
    return settle_within(sandbox, step_budget(sandbox->server), err);
}

bool cor_sandbox_advance(struct cor_sandbox *sandbox, uint64_t duration_ms, struct cor_error *err)
{
    uint64_t end_ms = cor_loop_now_ms(sandbox->loop) + duration_ms;
    size_t steps = step_budget(sandbox->server);
    while (cor_loop_step(sandbox->loop, end_ms - cor_loop_now_ms(sandbox->loop))) {
        if (!settle_within(sandbox, steps, err))
            return false;
    }
    cor_loop_advance(sandbox->loop, end_ms - cor_loop_now_ms(sandbox->loop));
    return true;
}

void cor_sandbox_restart(struct cor_sandbox *sandbox)
{
    cor_manager_free(cor_take(&sandbox->manager));
    cor_client_free(cor_take(&sandbox->client));
}

struct cor_view *cor_sandbox_view_new(const struct cor_sandbox *sandbox,
                                      const struct cor_controller *controller)
{
    return cor_manager_view_new(sandbox->manager, controller);
}

json_t *cor_sandbox_failures_new(const struct cor_sandbox *sandbox)
{
    return sandbox->manager ? cor_manager_failures_new(sandbox->manager) : cor_array_new();
}

json_t *cor_sandbox_warnings_new(const struct cor_sandbox *sandbox)
{
    return sandbox->manager ? cor_manager_warnings_new(sandbox->manager) : cor_array_new();
}
