#include "replicator.h"

#include <coracle/trial.h>

#define ACCEPTS "from.replicator.example.com/ops: 'true'"
#define NAMESPACE(name, labels)                                                                    \
    "---\n{apiVersion: v1, kind: Namespace, metadata: {name: " name ", labels: {" labels "}}}\n"
#define SECRET(metadata, token)                                                                    \
    "---\n{apiVersion: v1, kind: Secret, metadata: {name: key, " metadata "},"                     \
    " data: {token: " token "}}\n"
#define SOURCE(to, token)                                                                          \
    SECRET("namespace: ops, annotations: {replicator.example.com/to: '" to "'}", token)

static void step(struct cor_trial *trial, const char *objects, const char *want)
{
    cor_expect(cor_trial_step(trial, objects, 0), want);
}

static const char *value_in(const struct cor_trial *trial, const char *ns, const char *key)
{
    const json_t *secret = cor_trial_get(trial, &cor_kind_secret, (struct cor_key){ns, "key"});
    return cor_get_str(secret, "data", key);
}

int main(void)
{
    cor_auto(cor_trial) trial = cor_trial_new(&replicator_controller, NULL, NULL);

    /* A namespace gets a copy only if it is selected and accepts one. */
    step(trial, NAMESPACE("shop", "team: web, " ACCEPTS), "");
    step(trial, NAMESPACE("blog", "team: web") NAMESPACE("bank", ACCEPTS), "");
    step(trial, SOURCE("!from.replicator.example.com/ops", "b25l"), "");
    step(trial, SOURCE("from.replicator.example.com/ops!=true", "b25l"), "");
    step(trial, SOURCE("team=web", "b25l"), "create Secret shop/key");
    step(trial, NAMESPACE("blog", "team: web, " ACCEPTS), "create Secret blog/key");

    step(trial, SOURCE("team=web", "dHdv"), "update Secret blog/key, update Secret shop/key");
    cor_expect(value_in(trial, "shop", "token"), "dHdv");
    cor_trial_remove(trial, &cor_kind_secret, (struct cor_key){"shop", "key"});
    step(trial, "", "create Secret shop/key");
    step(trial, NAMESPACE("blog", "team: web"), "delete Secret blog/key");

    /* A key that leaves the source leaves the copy. */
    step(trial, SOURCE("team=web", "dHdv, old: b2xk"), "update Secret shop/key");
    cor_expect(value_in(trial, "shop", "old"), "b2xk");
    step(trial, SOURCE("team=web", "dHdv"), "update Secret shop/key");
    cor_expect(value_in(trial, "shop", "old"), NULL);

    cor_trial_restart(trial);
    step(trial, "", "");

    /* Somebody else's Secret stays as it is, and holds up nothing. */
    step(trial, SECRET("namespace: bank", "bWluZQ==") SOURCE("!absent", "c2l4"),
         "error: Secret 'ops/key': Secret 'bank/key' exists and does not belong to this Secret");
    cor_expect(cor_trial_events(trial),
               "Warning NotReplicated Secret ops/key: Secret 'bank/key' *");
    cor_expect(value_in(trial, "bank", "token"), "bWluZQ==");
    cor_expect(value_in(trial, "shop", "token"), "c2l4");

    step(trial, SECRET("namespace: ops", "c2l4"), "delete Secret shop/key");
    step(trial, SOURCE("team=web", "c2l4"), "create Secret shop/key");

    /* The source goes while the controller is not running. */
    cor_trial_restart(trial);
    cor_trial_remove(trial, &cor_kind_secret, (struct cor_key){"ops", "key"});
    step(trial, "", "delete Secret shop/key");
    return 0;
}
