/* What the field check says of the fields that coracle/health.h reads. */
#include "support/test.h"

#include <coracle/program.h>
#include <coracle/trial.h>

static const struct cor_kind jar_kind =
    COR_KIND("test.io", "v1", "Jar", "jars", .has_status = true);

static const char objects[] =
    "{apiVersion: test.io/v1, kind: Jar, metadata: {name: jam}}\n---\n"
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: jam}, spec: {replicas: 1},"
    " status: {observedGeneration: 1}}\n---\n"
    "{apiVersion: v1, kind: Pod, metadata: {name: jam}, status: {phase: Running}}";

static bool reconcile(const struct cor_view *view, const json_t *jar, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)jar, (void)plan, (void)err;
    return true;
}

static void report(const struct cor_view *view, const json_t *jar, struct cor_plan *plan)
{
    struct cor_health_evidence evidence = {
        .pods = cor_view_find(view, &cor_kind_pod, &cor_index_namespace, "default", ""),
    };
    const json_t *deployment = cor_view_get(view, &cor_kind_deployment, cor_key_of(jar));
    cor_plan_set_health(plan, cor_health_of(deployment, evidence), NULL);
    cor_workload_failure(deployment, NULL);
}

#define JAR_FIELDS COR_STRINGS("metadata.generation", "status")

static const struct {
    const char *const *jar;
    const char *const *deployment;
    const char *const *pod;
    const char *result;
} declarations[] = {
    {JAR_FIELDS, COR_STRINGS(COR_HEALTH_FIELDS), COR_STRINGS(COR_HEALTH_POD_FIELDS),
     "status Jar jam"},

    /* It is enough to keep what is read. */
    {JAR_FIELDS, COR_STRINGS("metadata.generation", "spec", "status"), COR_STRINGS("status"),
     "status Jar jam"},

    {JAR_FIELDS, COR_STRINGS("spec", "status.conditions"), COR_STRINGS("status"),
     "error: controller 'jars' gives cor_health_of() too little of kind 'Deployment': add "
     "COR_HEALTH_FIELDS to the 'fields' of that watch"},
    {JAR_FIELDS, COR_STRINGS(COR_HEALTH_FIELDS), COR_STRINGS("status.phase"),
     "error: controller 'jars' gives cor_health_of() too little of kind 'Pod': add "
     "COR_HEALTH_POD_FIELDS to the 'fields' of that watch"},
    {JAR_FIELDS, COR_STRINGS("spec"), COR_STRINGS("status"),
     "error: *COR_HEALTH_FIELDS*undeclared field \"status.conditions.type\" of kind 'Deployment'*"},
    {COR_STRINGS("status"), COR_STRINGS(COR_HEALTH_FIELDS), COR_STRINGS("status"),
     "error: controller 'jars' reads the undeclared field \"metadata.generation\" of kind 'Jar'*"},
};

START_TEST(a_trial_names_the_fields_to_add)
{
    const struct cor_controller controller = {
        .name = "jars",
        .primary = &(const struct cor_watch){&jar_kind, .access = COR_UPDATE_STATUS,
                                             .fields = declarations[_i].jar},
        .watches = COR_WATCHES(
            &(const struct cor_watch){&cor_kind_deployment, .fields = declarations[_i].deployment},
            &(const struct cor_watch){&cor_kind_pod, .fields = declarations[_i].pod,
                                      .indexes = COR_INDEXES(&cor_index_namespace)}),
        .reconcile_object = reconcile,
        .report = report,
    };
    cor_auto(cor_trial) trial = cor_trial_new(&controller, NULL, NULL);
    cor_expect(cor_trial_step(trial, objects, 0), declarations[_i].result);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_trial_names_the_fields_to_add, declarations);
}
