/* Credential plugins: the programs that a kubeconfig's `exec` names. */
#ifndef COR_CLIENT_EXEC_PLUGIN_H
#define COR_CLIENT_EXEC_PLUGIN_H

#include "base/loop.h"
#include "client/kubeconfig.h"

/* The protocol: how the program is called, and what it answers. */

/* Whether the user's `exec` can be run. The rest of this header requires that. */
bool cor_exec_check(const struct cor_stanza *user, struct cor_error *err);

/* The program and its arguments, as a list. */
json_t *cor_exec_argv_new(const struct cor_stanza *user);

/* What the program's environment gains, as a mapping. `authority` is PEM, or empty. */
json_t *cor_exec_variables_new(const struct cor_kubeconfig *config,
                               const struct cor_buf *authority);

/* A token, a client certificate with its key, or all three. */
struct cor_exec_credential {
    struct cor_buf token;
    struct cor_buf certificate;
    struct cor_buf key;
    bool expires;
    int64_t expiry_seconds; /* since the Unix epoch */
};

/*
 * Fills a zeroed `credential`, which needs releasing after a failure too, from what the program
 * printed. No error quotes that.
 */
bool cor_exec_credential_parse(struct cor_exec_credential *credential,
                               const struct cor_stanza *user, const struct cor_buf *output,
                               struct cor_error *err);
void cor_exec_credential_release(struct cor_exec_credential *credential);

/* The schedule: when to run the program, and for how long its answer is good. */

struct cor_plugin;

/* What it points to must outlive the plugin. */
struct cor_plugin_options {
    const struct cor_kubeconfig *config;
    const struct cor_buf *authority;

    /*
     * Called from the loop when a run ends. `credential` is borrowed, and NULL if the run failed.
     */
    void (*on_run)(void *arg, const struct cor_exec_credential *credential);
    void *arg;
};

/* Checks the user's `exec`, and runs nothing yet. */
struct cor_plugin *cor_plugin_new(struct cor_loop *loop, const struct cor_plugin_options *options,
                                  struct cor_error *err);

/* Kills a run that is under way. */
void cor_plugin_free(struct cor_plugin *plugin);

/*
 * Starts a run if one is due, and returns whether the last credential is still good. If it is not,
 * `err` is COR_E_PENDING during a run, and the last failure during the pause that follows one.
 */
bool cor_plugin_prepare(struct cor_plugin *plugin, struct cor_error *err);

/*
 * Call it when the server has refused the last credential. Returns whether that is discarded, so
 * that the program runs again. While the refusals go on, this happens with backoff.
 */
bool cor_plugin_discard(struct cor_plugin *plugin);

#endif
