#include "offline/sandbox.h"

#include "runtime/runtime.h"

#include <stdlib.h>

enum {
    SEED = 1,
    BASE_STEPS = 20000,
    STEPS_PER_BYTE = 4,
};

struct cor_sandbox {
    struct cor_runtime_options options;
    struct cor_loop *loop;
    struct cor_server *server;
    struct cor_client *client;   /* NULL while stopped */
    struct cor_runtime *runtime; /* likewise */
};

static void serve_kinds_of(struct cor_server *server, const struct cor_controller *controller)
{
    cor_server_serve(server, controller->primary->kind, true);
    for (const struct cor_watch *const *watch = controller->watches; watch && *watch; watch++)
        cor_server_serve(server, (*watch)->kind, true);
}

struct cor_sandbox *cor_sandbox_new(const struct cor_controller *const *controllers,
                                    int64_t unix_seconds)
{
    struct cor_sandbox *sandbox = cor_alloc(sizeof *sandbox);
    sandbox->options.controllers = controllers;
    sandbox->loop = cor_loop_simulated_new(SEED, unix_seconds);
    sandbox->server = cor_server_new(sandbox->loop);
    for (; *controllers; controllers++)
        serve_kinds_of(sandbox->server, *controllers);
    return sandbox;
}

void cor_sandbox_free(struct cor_sandbox *sandbox)
{
    if (!sandbox)
        return;
    cor_sandbox_restart(sandbox);
    cor_server_free(sandbox->server);
    cor_loop_free(sandbox->loop);
    free(sandbox);
}

void cor_sandbox_configure(struct cor_sandbox *sandbox, const json_t *settings)
{
    sandbox->options.settings = settings;
}

struct cor_server *cor_sandbox_server(struct cor_sandbox *sandbox)
{
    return sandbox->server;
}

struct cor_loop *cor_sandbox_loop(struct cor_sandbox *sandbox)
{
    return sandbox->loop;
}

/*
 * How many timers may fire before we give up. One object can ask for any number of children, but
 * it has to spell each of them out, so honest work is bounded by the size of what is stored.
 */
static size_t step_budget(const struct cor_server *server)
{
    json_auto_t *objects = cor_server_objects_new(server);
    cor_auto_buf text = {0};
    size_t steps = BASE_STEPS;
    cor_each (object, objects) {
        cor_buf_truncate(&text, 0);
        cor_json_write(&text, object);
        steps += STEPS_PER_BYTE * text.len;
    }
    return steps;
}

bool cor_sandbox_settle(struct cor_sandbox *sandbox, struct cor_error *err)
{
    if (!sandbox->runtime) {
        sandbox->client = cor_client_new(sandbox->loop, cor_server_transport(sandbox->server));
        sandbox->runtime = cor_runtime_new(sandbox->loop, sandbox->client, &sandbox->options);
    }
    for (size_t steps = step_budget(sandbox->server); steps; steps--) {
        if (!cor_loop_step(sandbox->loop, 0))
            return true;
    }
    return cor_fail(err, COR_E_BUG, "the controllers keep writing and never settle");
}

void cor_sandbox_restart(struct cor_sandbox *sandbox)
{
    cor_runtime_free(cor_take(&sandbox->runtime));
    cor_client_free(cor_take(&sandbox->client));
}

json_t *cor_sandbox_failures_new(const struct cor_sandbox *sandbox)
{
    return sandbox->runtime ? cor_runtime_failures_new(sandbox->runtime) : cor_array_new();
}
