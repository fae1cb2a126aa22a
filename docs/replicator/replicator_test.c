#include "replicator.h"

#include <coracle/trial.h>

#include <stdio.h>
#include <stdlib.h>

#define ACCEPTS "from.replicator.example.com/ops: 'true'"
#define NAMESPACE(name, labels)                                                                    \
    "---\n{apiVersion: v1, kind: Namespace, metadata: {name: " name ", labels: {" labels "}}}\n"
#define SECRET(metadata, token)                                                                    \
    "---\n{apiVersion: v1, kind: Secret, metadata: {name: key, " metadata "},"                     \
    " data: {token: " token "}}\n"
#define SOURCE(to, token)                                                                          \
    SECRET("namespace: ops, annotations: {replicator.example.com/to: '" to "'}", token)

static void expect(const char *have, const char *want)
{
    if (cor_str_equal(have, want))
        return;
    fprintf(stderr, "have: %s\nwant: %s\n", have ?: "nothing", want);
    exit(1);
}

/* Stores `objects` and runs the controller. Expects these writes, or this failure. */
static void step(struct cor_trial *trial, const char *objects, const char *want)
{
    struct cor_error err;
    bool ok = cor_trial_put(trial, objects, &err) && cor_trial_run(trial, 0, &err);
    expect(ok ? cor_trial_writes(trial) : err.message, want);
}

static const char *token_in(const struct cor_trial *trial, const char *ns)
{
    const json_t *secret = cor_trial_get(trial, &cor_kind_secret, (struct cor_key){ns, "key"});
    return cor_get_str(secret, "data", "token");
}

int main(void)
{
    struct cor_error err;
    cor_auto(cor_trial) trial = cor_trial_new(&replicator_controller, NULL, &err);
    expect(trial ? "" : err.message, "");

    /* A namespace gets a copy only if it is selected and accepts one. */
    step(trial, NAMESPACE("shop", "team: web, " ACCEPTS), "");
    step(trial, NAMESPACE("blog", "team: web") NAMESPACE("bank", ACCEPTS), "");
    step(trial, SOURCE("!from.replicator.example.com/ops", "b25l"), "");
    step(trial, SOURCE("from.replicator.example.com/ops!=true", "b25l"), "");
    step(trial, SOURCE("team=web", "b25l"), "create Secret shop/key");
    step(trial, NAMESPACE("blog", "team: web, " ACCEPTS), "create Secret blog/key");

    step(trial, SOURCE("team=web", "dHdv"), "update Secret blog/key, update Secret shop/key");
    expect(token_in(trial, "shop"), "dHdv");
    cor_trial_remove(trial, &cor_kind_secret, (struct cor_key){"shop", "key"});
    step(trial, "", "create Secret shop/key");
    step(trial, NAMESPACE("blog", "team: web"), "delete Secret blog/key");

    cor_trial_restart(trial);
    step(trial, "", "");

    /* Somebody else's Secret stays as it is, and holds up nothing. */
    step(trial, SECRET("namespace: bank", "bWluZQ==") SOURCE("!absent", "c2l4"),
         "Secret 'ops/key': Secret 'bank/key' exists and does not belong to this Secret");
    expect(token_in(trial, "bank"), "bWluZQ==");
    expect(token_in(trial, "shop"), "c2l4");

    step(trial, SECRET("namespace: ops", "c2l4"), "delete Secret shop/key");
    step(trial, SOURCE("team=web", "c2l4"), "create Secret shop/key");

    /* The source goes while the controller is not running. */
    cor_trial_restart(trial);
    cor_trial_remove(trial, &cor_kind_secret, (struct cor_key){"ops", "key"});
    step(trial, "", "delete Secret shop/key");
    return 0;
}
