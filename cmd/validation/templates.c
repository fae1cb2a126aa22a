#include "validation/templates.h"

#include "builtin/schema.h"
#include "coracle/appservice.h"
#include "hybrid/kinds.h"
#include "openyurt/yurtappset.h"

enum content {
    DEPLOYMENT,
    STATEFUL_SET,
    POD_TEMPLATE,
    POD_TEMPLATE_PATCH,
    POOL_PATCH, /* of the set's kind of workload */
    ANY_OBJECT,
};

#define EACH "[]"

static const struct location {
    const struct cor_kind *kind;
    enum content content;
    const char *steps[5]; /* keys, and EACH for every element of a list */
} locations[] = {
    {&kind_deployment, DEPLOYMENT, {0}},
    {&kind_stateful_set, STATEFUL_SET, {0}},
    {&kind_daemon_set, POD_TEMPLATE, {"spec", "template"}},
    {&cor_kind_job, POD_TEMPLATE, {"spec", "template"}},
    {&cor_kind_cron_job, POD_TEMPLATE, {"spec", "jobTemplate", "spec", "template"}},
    {&kind_app_service, POD_TEMPLATE_PATCH, {"spec", "podTemplate"}},
    {&kind_yurt_app_set, DEPLOYMENT, {"spec", "workloadTemplate", "deploymentTemplate"}},
    {&kind_yurt_app_set, STATEFUL_SET, {"spec", "workloadTemplate", "statefulSetTemplate"}},
    {&kind_yurt_app_set,
     DEPLOYMENT,
     {"spec", "workload", "workloadTemplate", "deploymentTemplate"}},
    {&kind_yurt_app_set,
     STATEFUL_SET,
     {"spec", "workload", "workloadTemplate", "statefulSetTemplate"}},
    {&kind_yurt_app_set, POOL_PATCH, {"spec", "topology", "pools", EACH, "patch"}},
    {&kind_hybrid_deployable, ANY_OBJECT, {"spec", "hybridtemplates", EACH, "template"}},
    {&kind_manifest_work, ANY_OBJECT, {"spec", "workload", "manifests", EACH}},
};

static void search_object(const json_t *object, const struct field_path *path,
                          const struct fault_handler *handler);

static void report_content(const json_t *object, enum content content, const json_t *json,
                           const struct field_path *path, const struct fault_handler *handler)
{
    switch (content) {
    case DEPLOYMENT:
        report_unknown_fields(deployment_fields, json, false, path, handler);
        break;
    case STATEFUL_SET:
        report_unknown_fields(stateful_set_fields, json, false, path, handler);
        break;
    case POD_TEMPLATE:
    case POD_TEMPLATE_PATCH:
        report_unknown_fields(pod_template_fields(), json, content == POD_TEMPLATE_PATCH, path,
                              handler);
        break;
    case POOL_PATCH:
        if (yurt_workload_kind(object))
            report_unknown_fields(workload_fields(yurt_workload_kind(object)), json, true, path,
                                  handler);
        break;
    case ANY_OBJECT:
        search_object(json, path, handler);
        break;
    }
}

/* Takes the steps of `location` from `step` on. `json` is where the earlier ones have led. */
static void follow(const json_t *object, const struct location *location, size_t step,
                   const json_t *json, const struct field_path *path,
                   const struct fault_handler *handler)
{
    const char *key = step < COR_COUNT(location->steps) ? location->steps[step] : NULL;
    if (!key) {
        report_content(object, location->content, json, path, handler);
    } else if (cor_str_equal(key, EACH)) {
        cor_each (element, json)
            follow(object, location, step + 1, element, PATH_ELEMENT(path, cor_index_of(element)),
                   handler);
    } else if (cor_has(json, key)) {
        follow(object, location, step + 1, cor_get(json, key), PATH_FIELD(path, key), handler);
    }
}

static void search_object(const json_t *object, const struct field_path *path,
                          const struct fault_handler *handler)
{
    for (size_t i = 0; i < COR_COUNT(locations); i++) {
        if (cor_is_kind(object, locations[i].kind))
            follow(object, &locations[i], 0, object, path, handler);
    }
}

void templates_report_unknown(const json_t *object, const struct fault_handler *handler)
{
    search_object(object, NULL, handler);
}
