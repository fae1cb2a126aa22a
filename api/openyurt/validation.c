/*
 * The checks of OpenYurt's webhook, and of the types of fields. A CRD checks most types, but not
 * every CRD does, and nothing does for a file. `path` is always that of the part being checked.
 */
#include "openyurt/yurtappset.h"

#include "meta/patterns.h"
#include "meta/values.h"

#include <coracle/names.h>
#include <coracle/selector.h>

#include <string.h>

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

typedef bool check_fn(const json_t *json, const char *path, struct cor_error *err);

/* Fails with COR_E_INVALID and "'<path>.<field>' <problem>". */
static bool refuse(struct cor_error *err, const char *path, const char *field, const char *problem)
{
    return cor_fail(err, COR_E_INVALID, "'%s.%s' %s", path, field, problem);
}

/* The server drops a misspelt key, but a file keeps it, and what it asks for would not happen. */
static bool check_keys(const json_t *mapping, const char *path, const char *const *known,
                       struct cor_error *err)
{
    cor_each_member (key, value, mapping) {
        if (!cor_is_among(key, known))
            return refuse(err, path, key, "is not a known field");
    }
    return true;
}

/*
 * Go programs write an unused field as an empty one, so that does not count. The exception is an
 * empty selector, which chooses every pool.
 */
static bool asks_for_something(const json_t *spec, const char *field)
{
    return cor_len(cor_get(spec, field)) > 0 ||
           (cor_str_equal(field, "nodepoolSelector") && cor_has(spec, field));
}

/*
 * Fails if `spec` has one of `fields`, which belong to the shape `other`. The set's own shape would
 * ignore them, and the controller would then delete the workloads of all the pools that they name.
 */
static bool check_unmixed(const json_t *spec, const char *const *fields, const char *other,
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

/* The member `field`, if it is there, is from 0 to the largest number of 32 bits. */
static bool check_count(const json_t *mapping, const char *path, const char *field,
                        struct cor_error *err)
{
    int64_t count = cor_get_int(mapping, 0, field);
    if (count < 0)
        return refuse(err, path, field, "must not be negative");
    return count <= INT32_MAX || refuse(err, path, field, "must fit 32 bits");
}

/* The member `selector` is there, well formed, and not one that matches everything. */
static bool check_selector(const json_t *spec, const char *path, struct cor_error *err)
{
    cor_auto(cor_selector) selector = cor_selector_new(cor_get(spec, "selector"), err);
    if (!selector)
        return cor_wrap(err, "'%s.selector' is malformed", path);
    if (!cor_has(spec, "selector"))
        return refuse(err, path, "selector", "is required");
    if (cor_selector_is_empty(selector))
        return refuse(err, path, "selector", "must not be empty");
    return true;
}

/*
 * The set's `workloadTemplate`, at `path`, holds exactly one template, with the types that
 * rendering relies on. It also passes `check`, which is the shape's own.
 */
static bool check_template(const json_t *set, const char *path, check_fn *check,
                           struct cor_error *err)
{
    const struct cor_kind *kind = yurt_workload_kind(set);
    if (!kind)
        return cor_fail(err, COR_E_INVALID,
                        "'%s' must have exactly one of deploymentTemplate and statefulSetTemplate",
                        path);

    cor_auto_free char *template_path = cor_format("%s.%s", path, yurt_template_key(kind));
    return pattern_check(yurt_template(set), template_path, template_types, err) &&
           check(set, template_path, err);
}

bool yurt_validate_patched(const json_t *workload, const char *root, struct cor_error *err)
{
    const char *const *members = COR_STRINGS("apiVersion", "kind", "metadata", "spec", "status");
    if (!check_keys(workload, root, members, err) ||
        !pattern_check(workload, root, template_types, err))
        return false;
    if (!cor_has(workload, "spec", "template"))
        return refuse(err, root, "spec", "must leave a pod template");
    if (cor_get_int(workload, 0, "spec", "replicas") < 0)
        return refuse(err, root, "spec.replicas", "must not be negative");
    return true;
}

/* The v1alpha1 shape. */

static const struct field_type v1alpha1_types[] = {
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

static bool check_v1alpha1_template(const json_t *set, const char *path, struct cor_error *err)
{
    const json_t *template = yurt_template(set);
    cor_auto(cor_selector) selector = cor_selector_new(cor_get(set, "spec", "selector"), err);
    if (!cor_selector_matches(selector, cor_labels(template)))
        return refuse(err, path, "metadata.labels", "must match 'spec.selector'");
    if (!cor_selector_matches(selector, cor_labels(cor_get(template, "spec", "template"))))
        return refuse(err, path, "spec.template.metadata.labels", "must match 'spec.selector'");
    if (cor_has(template, "spec", "replicas"))
        return refuse(err, path, "spec.replicas", "must not be set: each pool has its own");
    if (has_partition(template))
        return refuse(err, path, "spec.updateStrategy.rollingUpdate.partition",
                      "must not be set: use a pool's patch");
    return true;
}

static bool check_pool(const json_t *pool, const char *path, struct cor_error *err)
{
    if (!cor_is_dns_label(cor_get_str(pool, "name")))
        return refuse(err, path, "name",
                      "must be 1 to 63 of a-z, 0-9 and '-', with no '-' at either end");

    cor_auto_free char *term_path = cor_format("%s.nodeSelectorTerm", path);
    return check_count(pool, path, "replicas", err) &&
           check_keys(pool, path,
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
        if (!meta_add_key(seen, name))
            return cor_fail(err, COR_E_INVALID, "'%s.name' repeats '%s'", path, name);
    }
    return true;
}

bool yurt_validate_v1alpha1(const json_t *set, struct cor_error *err)
{
    const json_t *spec = cor_get(set, "spec");
    return pattern_check(spec, "spec", v1alpha1_types, err) &&
           check_unmixed(spec, COR_STRINGS("pools", "nodepoolSelector"), "v1beta1", err) &&
           check_count(spec, "spec", "revisionHistoryLimit", err) &&
           check_selector(spec, "spec", err) &&
           check_template(set, "spec.workloadTemplate", check_v1alpha1_template, err) &&
           check_pools(cor_get(spec, "topology", "pools"), err);
}

/* The v1beta1 shape. */

enum {
    NAME_LIMIT = 63 /* the name is the value of a label */
};

#define TWEAK "workload.workloadTweaks[]"

static const struct field_type v1beta1_types[] = {
    {"revisionHistoryLimit", COR_INT},
    {"pools", COR_ARRAY},
    {"pools[]", COR_STRING},
    {"nodepoolSelector", COR_OBJECT},
    {"workload", COR_OBJECT},
    {"workload.workloadTemplate", COR_OBJECT},
    {"workload.workloadTweaks", COR_ARRAY},
    {TWEAK, COR_OBJECT},
    {TWEAK ".pools", COR_ARRAY},
    {TWEAK ".pools[]", COR_STRING},
    {TWEAK ".nodepoolSelector", COR_OBJECT},
    {TWEAK ".tweaks", COR_OBJECT},
    {TWEAK ".tweaks.replicas", COR_INT},
    {TWEAK ".tweaks.containerImages", COR_ARRAY},
    {TWEAK ".tweaks.containerImages[]", COR_OBJECT},
    {TWEAK ".tweaks.patches", COR_ARRAY},
    {TWEAK ".tweaks.patches[]", COR_OBJECT},
    {0},
};

static bool check_pool_selector(const json_t *spec_or_tweak, const char *path,
                                struct cor_error *err)
{
    cor_auto(cor_selector) selector =
        cor_selector_new(cor_get(spec_or_tweak, "nodepoolSelector"), err);
    return selector || cor_wrap(err, "'%s.nodepoolSelector' is malformed", path);
}

static bool check_v1beta1_template(const json_t *set, const char *path, struct cor_error *err)
{
    const json_t *spec = cor_get(yurt_template(set), "spec");
    cor_auto_free char *spec_path = cor_format("%s.spec", path);
    return check_selector(spec, spec_path, err) && check_count(spec, spec_path, "replicas", err);
}

static bool check_text(const json_t *mapping, const char *path, const char *field,
                       struct cor_error *err)
{
    return cor_get_str(mapping, field) || refuse(err, path, field, "must be a string");
}

static bool check_image(const json_t *image, const char *path, struct cor_error *err)
{
    return check_text(image, path, "name", err) && check_text(image, path, "targetImage", err);
}

static bool check_patch(const json_t *patch, const char *path, struct cor_error *err)
{
    if (!cor_is_among(cor_get_str_or(patch, "", "operation"),
                      COR_STRINGS("add", "remove", "replace")))
        return refuse(err, path, "operation", "must be add, remove or replace");
    return check_text(patch, path, "path", err) &&
           check_keys(patch, path, COR_STRINGS("operation", "path", "value"), err);
}

static bool check_each(const json_t *mapping, const char *path, const char *list, check_fn *check,
                       struct cor_error *err)
{
    cor_each (item, cor_get(mapping, list)) {
        cor_auto_free char *item_path = cor_format("%s.%s[%zu]", path, list, cor_index_of(item));
        if (!check(item, item_path, err))
            return false;
    }
    return true;
}

static bool check_changes(const json_t *changes, const char *path, struct cor_error *err)
{
    const char *const *known = COR_STRINGS("replicas", "containerImages", "patches");
    return check_keys(changes, path, known, err) && check_count(changes, path, "replicas", err) &&
           check_each(changes, path, "containerImages", check_image, err) &&
           check_each(changes, path, "patches", check_patch, err);
}

static bool check_tweak(const json_t *tweak, const char *path, struct cor_error *err)
{
    const char *const *known = COR_STRINGS("pools", "nodepoolSelector", "tweaks");
    cor_auto_free char *changes_path = cor_format("%s.tweaks", path);
    return check_keys(tweak, path, known, err) && check_pool_selector(tweak, path, err) &&
           check_changes(cor_get(tweak, "tweaks"), changes_path, err);
}

bool yurt_validate_v1beta1(const json_t *set, struct cor_error *err)
{
    if (strlen(cor_name(set)) > NAME_LIMIT)
        return cor_fail(err, COR_E_INVALID, "'metadata.name' must be at most %d bytes", NAME_LIMIT);

    const json_t *spec = cor_get(set, "spec");
    return pattern_check(spec, "spec", v1beta1_types, err) &&
           check_unmixed(spec, COR_STRINGS("topology", "workloadTemplate", "selector"), "v1alpha1",
                         err) &&
           check_count(spec, "spec", "revisionHistoryLimit", err) &&
           check_pool_selector(spec, "spec", err) &&
           check_template(set, "spec.workload.workloadTemplate", check_v1beta1_template, err) &&
           check_each(cor_get(spec, "workload"), "spec.workload", "workloadTweaks", check_tweak,
                      err);
}
