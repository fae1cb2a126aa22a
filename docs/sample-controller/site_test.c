/* The program is one file, so the test takes it in whole, and gives its main() another name. */
int sites_main(int argc, char **argv);
#define main sites_main
#include "site.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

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

static const char *condition(const struct cor_trial *trial, const char *type, const char *member)
{
    return cor_get_str(cor_condition_of(cor_trial_get(trial, &site_kind, home), type), member);
}

int main(void)
{
    struct cor_error err;
    cor_auto(cor_trial) trial = cor_trial_new(&site_controller, NULL, &err);
    expect(trial ? "" : err.message, "");

    step(trial, SITE("{html: Hello}"),
         "create ConfigMap home, create Deployment home, status Site home");
    expect(condition(trial, "Ready", "reason"), "NoPods");
    step(trial, SITE("{html: Welcome}"), "update ConfigMap home, status Site home");
    const json_t *page = cor_trial_get(trial, &cor_kind_config_map, home);
    expect(cor_get_str(page, "data", "index.html"), "Welcome");

    cor_trial_remove(trial, &cor_kind_deployment, home);
    step(trial, "", "create Deployment home");

    cor_trial_restart(trial);
    step(trial, "", "");

    cor_trial_put(trial, SITE("{html: 7}"), &err);
    expect(cor_trial_run(trial, 0, &err) ? "success" : "failure", "failure");
    expect(condition(trial, "Ready", "reason"), "Failed");
    expect(condition(trial, "Ready", "message"), "'spec.html' must be a string");
    expect(condition(trial, "Stalled", "status"), "True");
    return 0;
}
