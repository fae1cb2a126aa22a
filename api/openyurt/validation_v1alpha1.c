#include "openyurt/yurtappset.h"

#include "meta/patterns.h"
#include "meta/values.h"
#include "openyurt/checks.h"

#include <coracle/names.h>
#include <coracle/selector.h>

/* A CRD checks most of these, but not every CRD, and nothing does for a file. */
static const struct field_type spec_types[] = {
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

static bool has_partition(const json_t *template)
{
    const json_t *strategy = cor_get(template, "spec", "updateStrategy");
    return cor_is(strategy, "RollingUpdate", "type") &&
           cor_has(strategy, "rollingUpdate", "partition");
}

static bool check_template(const json_t *spec, struct cor_error *err)
{
    const json_t *templates = cor_get(spec, "workloadTemplate");
    if (!yurt_check_templates(templates, "spec.workloadTemplate", err))
        return false;

    const char *key = yurt_template_key(yurt_template_kind(templates));
    const json_t *template = cor_get(templates, key);
    cor_auto_free char *path = cor_format("spec.workloadTemplate.%s", key);
    cor_auto(cor_selector) selector = cor_selector_new(cor_get(spec, "selector"), err);
    if (!cor_selector_matches(selector, cor_labels(template)))
        return yurt_refuse(err, path, "metadata.labels", "must match 'spec.selector'");
    if (!cor_selector_matches(selector, cor_labels(cor_get(template, "spec", "template"))))
        return yurt_refuse(err, path, "spec.template.metadata.labels",
                           "must match 'spec.selector'");
    if (cor_has(template, "spec", "replicas"))
        return yurt_refuse(err, path, "spec.replicas", "must not be set: each pool has its own");
    if (has_partition(template))
        return yurt_refuse(err, path, "spec.updateStrategy.rollingUpdate.partition",
                           "must not be set: use a pool's patch");
    return true;
}

static bool check_pool(const json_t *pool, const char *path, struct cor_error *err)
{
    if (!cor_is_dns_label(cor_get_str(pool, "name")))
        return yurt_refuse(err, path, "name",
                           "must be 1 to 63 of a-z, 0-9 and '-', with no '-' at either end");

    cor_auto_free char *term_path = cor_format("%s.nodeSelectorTerm", path);
    return yurt_check_count(pool, path, "replicas", err) &&
           yurt_check_keys(
               pool, path,
               COR_STRINGS("name", "replicas", "nodeSelectorTerm", "tolerations", "patch"), err) &&
           yurt_check_keys(cor_get(pool, "nodeSelectorTerm"), term_path,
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
        if (!meta_add_key(seen, name))
            return cor_fail(err, COR_E_INVALID, "'%s.name' repeats '%s'", path, name);
    }
    return true;
}

bool yurt_validate_v1alpha1(const json_t *set, struct cor_error *err)
{
    const json_t *spec = cor_get(set, "spec");
    return pattern_check(spec, "spec", spec_types, err) &&
           yurt_check_unmixed(spec, COR_STRINGS("pools", "nodepoolSelector"), "v1beta1", err) &&
           yurt_check_count(spec, "spec", "revisionHistoryLimit", err) &&
           yurt_check_selector(spec, "spec", err) && check_template(spec, err) &&
           check_pools(cor_get(spec, "topology", "pools"), err);
}
