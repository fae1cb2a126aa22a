#include "client/plugin.h"

#include "base/log.h"
#include "base/text.h"
#include "client/subprocess.h"

#include <stdlib.h>
#include <string.h>

enum {
    TIMEOUT_MS = 60000,
    OUTPUT_LIMIT = 1 << 20,
    SHORTEST_LIFE_MS = 1000,
    LONGEST_LEAD_MS = 60000,
};

struct cor_plugin {
    struct cor_loop *loop;
    struct cor_plugin_options options;
    struct cor_subprocess *run;
    uint64_t next_run_ms;
    uint64_t expiry_ms; /* of the last grant */

    struct cor_error failure; /* of the last run */
    struct cor_backoff failures;

    uint64_t next_discard_ms;
    struct cor_backoff refusals;
};

static const char *setting(const struct cor_plugin *plugin, const char *field)
{
    return cor_get_str_or(plugin->options.config->user.fields, "", "exec", field);
}

static bool has_grant(const struct cor_plugin *plugin)
{
    return cor_loop_now_ms(plugin->loop) < plugin->expiry_ms;
}

/* A hint is often several lines, and a message is one. */
static void add_install_hint(const struct cor_plugin *plugin, struct cor_error *err)
{
    cor_auto_free char *hint = cor_str_copy(setting(plugin, "installHint"));
    cor_auto_buf line = {0};
    for (char *rest = hint, *word; (word = strsep(&rest, " \t\r\n"));) {
        if (*word) {
            cor_buf_separate(&line, " ");
            cor_buf_add_printable(&line, word);
        }
    }
    if (line.len > 0)
        cor_fail(err, err->code, "%s: %s", err->message, line.data);
}

static void note_failure(struct cor_plugin *plugin, const struct cor_error *cause)
{
    struct cor_error failure;
    cor_fail(&failure, COR_E_UNAVAILABLE, "the credential plugin '%s' failed: %s",
             setting(plugin, "command"), cause->message);
    if (cause->code == COR_E_NOT_FOUND)
        add_install_hint(plugin, &failure);

    /* Without a grant, the requests that fail report it. */
    if (has_grant(plugin) && !cor_str_equal(failure.message, plugin->failure.message))
        cor_log_warn("cannot renew the credentials", "error", failure.message);
    plugin->failure = failure;
    plugin->next_run_ms =
        cor_loop_now_ms(plugin->loop) + cor_backoff_next_ms(&plugin->failures, plugin->loop);
}

/*
 * The next run starts a little before the expiry, so that no request, a Lease's above all, has to
 * wait for it. A grant that seems to have expired already is tried: our clock may be wrong.
 */
static void note_grant(struct cor_plugin *plugin, const struct cor_grant *grant)
{
    plugin->failure = (struct cor_error){0};
    plugin->expiry_ms = plugin->next_run_ms = UINT64_MAX;
    if (!grant->expires)
        return;

    int64_t left_ms = grant->expiry_seconds * 1000 - cor_loop_unix_ns(plugin->loop) / 1000000;
    uint64_t life_ms = left_ms > SHORTEST_LIFE_MS ? (uint64_t)left_ms : SHORTEST_LIFE_MS;
    uint64_t lead_ms = life_ms / 4 < LONGEST_LEAD_MS ? life_ms / 4 : LONGEST_LEAD_MS;
    plugin->expiry_ms = cor_loop_now_ms(plugin->loop) + life_ms;
    plugin->next_run_ms = plugin->expiry_ms - lead_ms;
}

static void on_done(void *arg, const struct cor_buf *output, const struct cor_error *failure)
{
    struct cor_plugin *plugin = arg;
    plugin->run = NULL;

    struct cor_grant grant = {0};
    struct cor_error err;
    bool ok = !failure && cor_grant_parse(&grant, &plugin->options.config->user, output, &err);
    if (ok)
        note_grant(plugin, &grant);
    else
        note_failure(plugin, failure ?: &err);
    plugin->options.on_run(plugin->options.arg, ok ? &grant : NULL);
    cor_grant_release(&grant);
}

static void start_run(struct cor_plugin *plugin)
{
    const struct cor_kubeconfig *config = plugin->options.config;
    json_auto_t *argv = cor_exec_argv_new(&config->user);
    json_auto_t *variables = cor_exec_variables_new(config, plugin->options.authority);
    struct cor_subprocess_options options = {
        .argv = argv,
        .variables = variables,
        .timeout_ms = TIMEOUT_MS,
        .output_limit = OUTPUT_LIMIT,
        .on_done = on_done,
        .arg = plugin,
    };
    cor_log_debug("running the credential plugin", "command", setting(plugin, "command"));
    struct cor_error err;
    plugin->run = cor_subprocess_start(plugin->loop, &options, &err);
    if (!plugin->run)
        note_failure(plugin, &err);
}

bool cor_plugin_prepare(struct cor_plugin *plugin, struct cor_error *err)
{
    /* In this order, a grant cannot run out between the two looks at the clock. */
    bool is_ready = has_grant(plugin);
    if (!plugin->run && cor_loop_now_ms(plugin->loop) >= plugin->next_run_ms)
        start_run(plugin);
    if (is_ready)
        return true;
    if (plugin->run)
        return cor_fail(err, COR_E_PENDING, "the credential plugin is running");
    *err = plugin->failure;
    return false;
}

bool cor_plugin_discard(struct cor_plugin *plugin)
{
    uint64_t now_ms = cor_loop_now_ms(plugin->loop);
    if (!has_grant(plugin))
        return true;
    if (now_ms < plugin->next_discard_ms)
        return false;

    plugin->next_discard_ms = now_ms + cor_backoff_next_ms(&plugin->refusals, plugin->loop);
    plugin->expiry_ms = plugin->next_run_ms = 0;
    return true;
}

struct cor_plugin *cor_plugin_new(struct cor_loop *loop, const struct cor_plugin_options *options,
                                  struct cor_error *err)
{
    if (!cor_exec_check(&options->config->user, err))
        return NULL;
    struct cor_plugin *plugin = cor_alloc(sizeof *plugin);
    plugin->loop = loop;
    plugin->options = *options;
    return plugin;
}

void cor_plugin_free(struct cor_plugin *plugin)
{
    if (!plugin)
        return;
    cor_subprocess_cancel(plugin->run);
    free(plugin);
}
