#include "openyurt/yurtappset.h"

#include "apps/workload.h"
#include "meta/patterns.h"

#include <coracle/names.h>
#include <coracle/selector.h>

/* A CRD checks most of these, but not every CRD, and nothing does for a file. */
static const struct cor_field_type spec_types[] = {
    {"", COR_OBJECT},
    {"selector", COR_OBJECT},
    {"revisionHistoryLimit", COR_INT},
    {"workloadTemplate", COR_OBJECT},
    {"topology", COR_OBJECT},
    {"topology.pools", COR_ARRAY},
    {"topology.pools[]", COR_OBJECT},
    {"topology.pools[].name", COR_STRING},
    {"topology.pools[].replicas", COR_INT},
    {"topology.pools[].nodeSelectorTerm", COR_OBJECT},
    {"topology.pools[].nodeSelectorTerm.matchExpressions", COR_ARRAY},
    {"topology.pools[].nodeSelectorTerm.matchFields", COR_ARRAY},
    {"topology.pools[].tolerations", COR_ARRAY},
    {"topology.pools[].patch", COR_OBJECT},
    {0},
};

#define POD "spec.template.spec"
#define REQUIRED POD ".affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"

/* The parts that rendering reads or adds to. */
static const struct cor_field_type template_types[] = {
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

static bool refuse(struct cor_error *err, const char *path, const char *field, const char *problem)
{
    return cor_fail(err, COR_E_INVALID, "'%s.%s' %s", path, field, problem);
}

static bool check_selector(const json_t *spec, const struct cor_selector *selector,
                           struct cor_error *err)
{
    if (!selector)
        return cor_wrap(err, "'spec.selector' is malformed");
    if (!cor_has(spec, "selector"))
        return refuse(err, "spec", "selector", "is required");
    if (cor_selector_is_empty(selector))
        return refuse(err, "spec", "selector", "must not be empty");
    return true;
}

static bool has_partition(const json_t *template)
{
    const json_t *strategy = cor_get(template, "spec", "updateStrategy");
    return cor_is(strategy, "RollingUpdate", "type") &&
           cor_has(strategy, "rollingUpdate", "partition");
}

static bool check_template(const json_t *workload_template, const struct cor_selector *selector,
                           struct cor_error *err)
{
    const struct cor_kind *kind = cor_yurt_template_kind(workload_template);
    if (!kind)
        return refuse(err, "spec", "workloadTemplate",
                      "must have exactly one of deploymentTemplate and statefulSetTemplate");

    const json_t *template = cor_get(workload_template, cor_yurt_template_key(kind));
    cor_auto_free char *path = cor_format("spec.workloadTemplate.%s", cor_yurt_template_key(kind));
    if (!cor_pattern_check(template, path, template_types, err))
        return false;
    if (!cor_selector_matches(selector, cor_labels(template)))
        return refuse(err, path, "metadata.labels", "must match 'spec.selector'");
    if (!cor_selector_matches(selector, cor_workload_pod_labels(template)))
        return refuse(err, path, "spec.template.metadata.labels", "must match 'spec.selector'");
    if (cor_has(template, "spec", "replicas"))
        return refuse(err, path, "spec.replicas", "must not be set: each pool has its own");
    if (has_partition(template))
        return refuse(err, path, "spec.updateStrategy.rollingUpdate.partition",
                      "must not be set: use a pool's patch");
    return true;
}

/* The server drops a misspelt key, but a file keeps it, and its pool would run on any node. */
static bool check_keys(const json_t *mapping, const char *path, const char *const *known,
                       struct cor_error *err)
{
    cor_each_member (key, value, mapping) {
        if (!cor_is_among(key, known))
            return refuse(err, path, key, "is not a known field");
    }
    return true;
}

static bool check_pool(const json_t *pool, const char *path, struct cor_error *err)
{
    int64_t replicas = cor_get_int(pool, 0, "replicas");
    if (!cor_is_dns_label(cor_get_str(pool, "name")))
        return refuse(err, path, "name",
                      "must be 1 to 63 of a-z, 0-9 and '-', with no '-' at either end");
    if (replicas < 0)
        return refuse(err, path, "replicas", "must not be negative");
    if (replicas > INT32_MAX)
        return refuse(err, path, "replicas", "must fit 32 bits");

    cor_auto_free char *term_path = cor_format("%s.nodeSelectorTerm", path);
    return check_keys(pool, path,
                      COR_STRINGS("name", "replicas", "nodeSelectorTerm", "tolerations", "patch"),
                      err) &&
           check_keys(cor_get(pool, "nodeSelectorTerm"), term_path,
                      COR_STRINGS("matchExpressions", "matchFields"), err);
}

static bool check_pools(const json_t *pools, struct cor_error *err)
{
    json_auto_t *seen = cor_object_new();
    cor_each (pool, pools) {
        cor_auto_free char *path = cor_format("spec.topology.pools[%zu]", cor_index_of(pool));
        const char *name = cor_get_str(pool, "name");
        if (!check_pool(pool, path, err))
            return false;
        if (cor_has(seen, name))
            return cor_fail(err, COR_E_INVALID, "'%s.name' repeats '%s'", path, name);
        cor_set_bool(seen, true, name);
    }
    return true;
}

bool cor_yurt_validate_v1alpha1(const json_t *set, struct cor_error *err)
{
    const json_t *spec = cor_get(set, "spec");
    if (!cor_pattern_check(spec, "spec", spec_types, err))
        return false;
    if (cor_yurt_history_limit(set) < 0)
        return refuse(err, "spec", "revisionHistoryLimit", "must not be negative");

    cor_auto(cor_selector) selector = cor_selector_new(cor_get(spec, "selector"), err);
    return check_selector(spec, selector, err) &&
           check_template(cor_get(spec, "workloadTemplate"), selector, err) &&
           check_pools(cor_get(spec, "topology", "pools"), err);
}

bool cor_yurt_validate_patched(const json_t *workload, struct cor_error *err)
{
    const char *const *members = COR_STRINGS("apiVersion", "kind", "metadata", "spec", "status");
    if (!check_keys(workload, "patch", members, err) ||
        !cor_pattern_check(workload, "patch", template_types, err))
        return false;
    if (!cor_has(workload, "spec", "template"))
        return refuse(err, "patch", "spec", "must leave a pod template");
    if (cor_get_int(workload, 0, "spec", "replicas") < 0)
        return refuse(err, "patch", "spec.replicas", "must not be negative");
    return true;
}
