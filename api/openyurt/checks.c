#include "openyurt/checks.h"

#include "meta/patterns.h"
#include "openyurt/yurtappset.h"

#include <coracle/selector.h>

#define POD "spec.template.spec"
#define REQUIRED POD ".affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"

/* The parts that rendering reads or adds to. */
static const struct field_type template_types[] = {
    {"", COR_OBJECT},
    {"metadata", COR_OBJECT},
    {"metadata.labels", COR_OBJECT},
    {"metadata.labels.*", COR_STRING},
    {"metadata.annotations", COR_OBJECT},
    {"metadata.annotations.*", COR_STRING},
    {"spec", COR_OBJECT},
    {"spec.replicas", COR_INT},
    {"spec.volumeClaimTemplates", COR_ARRAY},
    {"spec.template", COR_OBJECT},
    {"spec.template.metadata", COR_OBJECT},
    {"spec.template.metadata.labels", COR_OBJECT},
    {"spec.template.metadata.labels.*", COR_STRING},
    {POD, COR_OBJECT},
    {POD ".containers", COR_ARRAY},
    {POD ".containers[]", COR_OBJECT},
    {POD ".initContainers", COR_ARRAY},
    {POD ".initContainers[]", COR_OBJECT},
    {POD ".volumes", COR_ARRAY},
    {POD ".volumes[]", COR_OBJECT},
    {POD ".nodeSelector", COR_OBJECT},
    {POD ".tolerations", COR_ARRAY},
    {POD ".affinity", COR_OBJECT},
    {POD ".affinity.nodeAffinity", COR_OBJECT},
    {REQUIRED, COR_OBJECT},
    {REQUIRED ".nodeSelectorTerms", COR_ARRAY},
    {REQUIRED ".nodeSelectorTerms[]", COR_OBJECT},
    {REQUIRED ".nodeSelectorTerms[].matchExpressions", COR_ARRAY},
    {REQUIRED ".nodeSelectorTerms[].matchFields", COR_ARRAY},
    {0},
};

bool yurt_refuse(struct cor_error *err, const char *path, const char *field, const char *problem)
{
    return cor_fail(err, COR_E_INVALID, "'%s.%s' %s", path, field, problem);
}

bool yurt_check_keys(const json_t *mapping, const char *path, const char *const *known,
                     struct cor_error *err)
{
    cor_each_member (key, value, mapping) {
        if (!cor_is_among(key, known))
            return yurt_refuse(err, path, key, "is not a known field");
    }
    return true;
}

/* Go programs write an unused field as an empty one, but an empty selector chooses every pool. */
static bool asks_for_something(const json_t *spec, const char *field)
{
    return cor_len(cor_get(spec, field)) > 0 ||
           (cor_str_equal(field, "nodepoolSelector") && cor_has(spec, field));
}

bool yurt_check_unmixed(const json_t *spec, const char *const *fields, const char *other,
                        struct cor_error *err)
{
    for (; *fields; fields++) {
        if (asks_for_something(spec, *fields))
            return cor_fail(err, COR_E_INVALID,
                            "'spec.%s' belongs to the %s shape, and cannot be used %s "
                            "'spec.workload'",
                            *fields, other, cor_has(spec, "workload") ? "with" : "without");
    }
    return true;
}

bool yurt_check_count(const json_t *mapping, const char *path, const char *field,
                      struct cor_error *err)
{
    int64_t count = cor_get_int(mapping, 0, field);
    if (count < 0)
        return yurt_refuse(err, path, field, "must not be negative");
    return count <= INT32_MAX || yurt_refuse(err, path, field, "must fit 32 bits");
}

bool yurt_check_selector(const json_t *spec, const char *path, struct cor_error *err)
{
    cor_auto(cor_selector) selector = cor_selector_new(cor_get(spec, "selector"), err);
    if (!selector)
        return cor_wrap(err, "'%s.selector' is malformed", path);
    if (!cor_has(spec, "selector"))
        return yurt_refuse(err, path, "selector", "is required");
    if (cor_selector_is_empty(selector))
        return yurt_refuse(err, path, "selector", "must not be empty");
    return true;
}

bool yurt_check_templates(const json_t *workload_template, const char *path, struct cor_error *err)
{
    const struct cor_kind *kind = yurt_template_kind(workload_template);
    if (!kind)
        return cor_fail(err, COR_E_INVALID,
                        "'%s' must have exactly one of deploymentTemplate and statefulSetTemplate",
                        path);

    const char *key = yurt_template_key(kind);
    cor_auto_free char *template_path = cor_format("%s.%s", path, key);
    return pattern_check(cor_get(workload_template, key), template_path, template_types, err);
}

bool yurt_validate_patched(const json_t *workload, const char *root, struct cor_error *err)
{
    const char *const *members = COR_STRINGS("apiVersion", "kind", "metadata", "spec", "status");
    if (!yurt_check_keys(workload, root, members, err) ||
        !pattern_check(workload, root, template_types, err))
        return false;
    if (!cor_has(workload, "spec", "template"))
        return yurt_refuse(err, root, "spec", "must leave a pod template");
    if (cor_get_int(workload, 0, "spec", "replicas") < 0)
        return yurt_refuse(err, root, "spec.replicas", "must not be negative");
    return true;
}
