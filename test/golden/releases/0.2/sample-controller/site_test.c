/* The program is one file, so the test takes it in whole, and gives its main() another name. */
int sites_main(int argc, char **argv);
#define main sites_main
#include "site.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

#include <coracle/trial.h>

#define SITE(spec)                                                                                 \
    "{apiVersion: example.com/v1, kind: Site, metadata: {name: home}, spec: " spec "}"

static const struct cor_key home = {"default", "home"};

static const char *condition(const struct cor_trial *trial, const char *type, const char *member)
{
    return cor_get_str(cor_condition_of(cor_trial_get(trial, &site_kind, home), type), member);
}

int main(void)
{
    cor_auto(cor_trial) trial = cor_trial_new(&site_controller, NULL, NULL);
    cor_expect(cor_trial_step(trial, SITE("{html: Hello}"), 0),
               "create ConfigMap home, create Deployment home, status Site home");
    cor_expect(condition(trial, "Ready", "reason"), "NoPods");

    cor_expect(cor_trial_step(trial, SITE("{html: Welcome}"), 0),
               "update ConfigMap home, status Site home");
    const json_t *page = cor_trial_get(trial, &cor_kind_config_map, home);
    cor_expect(cor_get_str(page, "data", "index.html"), "Welcome");

    cor_trial_remove(trial, &cor_kind_deployment, home);
    cor_expect(cor_trial_step(trial, "", 0), "create Deployment home");

    cor_trial_fail_write(trial, "update ConfigMap home", 403, 1);
    cor_expect(cor_trial_step(trial, SITE("{html: Again}"), 0), "error: *cannot update ConfigMap*");
    cor_expect(cor_trial_step(trial, "", 1000), "update ConfigMap home, status Site home");

    cor_trial_restart(trial);
    cor_expect(cor_trial_step(trial, "", 0), "");

    cor_expect(cor_trial_step(trial, SITE("{html: 7}"), 0), "error: *");
    cor_expect(condition(trial, "Ready", "reason"), "Failed");
    cor_expect(condition(trial, "Ready", "message"), "'spec.html' must be a string");
    cor_expect(condition(trial, "Stalled", "status"), "True");
    return 0;
}
