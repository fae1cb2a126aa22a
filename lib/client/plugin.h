/* A credential plugin: when to run it, and for how long its answer is good. */
#ifndef COR_CLIENT_PLUGIN_H
#define COR_CLIENT_PLUGIN_H

#include "base/loop.h"
#include "client/exec.h"

struct cor_plugin;

/* What it points to must outlive the plugin. */
struct cor_plugin_options {
    const struct cor_kubeconfig *config;
    const struct cor_buf *authority;

    /* Called from the loop when a run ends. `grant` is borrowed, and NULL if the run failed. */
    void (*on_run)(void *arg, const struct cor_grant *grant);
    void *arg;
};

/* Checks the user's `exec`, and runs nothing yet. */
struct cor_plugin *cor_plugin_new(struct cor_loop *loop, const struct cor_plugin_options *options,
                                  struct cor_error *err);

/* Kills a run that is under way. */
void cor_plugin_free(struct cor_plugin *plugin);

/*
 * Starts a run if one is due, and returns whether the last grant is still good. If it is not, `err`
 * is COR_E_PENDING during a run, and the last failure during the pause that follows one.
 */
bool cor_plugin_prepare(struct cor_plugin *plugin, struct cor_error *err);

/*
 * The server has refused the last grant. Returns whether it is given up for another, which is done
 * less and less often while the refusals go on.
 */
bool cor_plugin_discard(struct cor_plugin *plugin);

#endif
