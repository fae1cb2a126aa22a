#include "site.h"

#include <coracle/trial.h>

#include <stdio.h>
#include <stdlib.h>

#define SITE(spec)                                                                                 \
    "{apiVersion: example.com/v1, kind: Site, metadata: {name: home}, spec: " spec "}"

static const struct cor_key home = {"default", "home"};

static void expect(const char *have, const char *want)
{
    if (cor_str_equal(have, want))
        return;
    fprintf(stderr, "have: %s\nwant: %s\n", have ?: "nothing", want);
    exit(1);
}

/* Stores `objects` and runs the controller. Expects these writes. */
static void step(struct cor_trial *trial, const char *objects, const char *want)
{
    struct cor_error err;
    bool ok = cor_trial_put(trial, objects, &err) && cor_trial_run(trial, 0, &err);
    expect(ok ? cor_trial_writes(trial) : err.message, want);
}

int main(void)
{
    struct cor_error err;
    cor_auto(cor_trial) trial = cor_trial_new(&site_controller, NULL, &err);
    expect(trial ? "" : err.message, "");

    step(trial, SITE("{html: Hello}"),
         "create ConfigMap home, create Deployment home, status Site home");
    step(trial, SITE("{html: Welcome}"), "update ConfigMap home");
    const json_t *page = cor_trial_get(trial, &config_map_kind, home);
    expect(cor_get_str(page, "data", "index.html"), "Welcome");

    cor_trial_remove(trial, &deployment_kind, home);
    step(trial, "", "create Deployment home");

    cor_trial_restart(trial);
    step(trial, "", "");

    cor_trial_put(trial, SITE("{html: 7}"), &err);
    expect(cor_trial_run(trial, 0, &err) ? "success" : "failure", "failure");
    const json_t *ready = cor_condition_of(cor_trial_get(trial, &site_kind, home), "Ready");
    expect(cor_get_str(ready, "message"), "'spec.html' must be a string");
    return 0;
}
