#include "openyurt/yurtappset.h"

#include "meta/patterns.h"
#include "openyurt/checks.h"

#include <coracle/selector.h>

#include <string.h>

enum {
    NAME_LIMIT = 63 /* the name is the value of a label */
};

#define TWEAK "workload.workloadTweaks[]"

/* A CRD checks most of these, but not every CRD, and nothing does for a file. */
static const struct field_type spec_types[] = {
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

static bool check_name(const json_t *set, struct cor_error *err)
{
    return strlen(cor_name(set)) <= NAME_LIMIT ||
           cor_fail(err, COR_E_INVALID, "'metadata.name' must be at most %d bytes", NAME_LIMIT);
}

static bool check_pool_selector(const json_t *chooser, const char *path, struct cor_error *err)
{
    cor_auto(cor_selector) selector = cor_selector_new(cor_get(chooser, "nodepoolSelector"), err);
    return selector || cor_wrap(err, "'%s.nodepoolSelector' is malformed", path);
}

static bool check_template(const json_t *templates, struct cor_error *err)
{
    if (!yurt_check_templates(templates, "spec.workload.workloadTemplate", err))
        return false;

    const char *key = yurt_template_key(yurt_template_kind(templates));
    const json_t *spec = cor_get(templates, key, "spec");
    cor_auto_free char *path = cor_format("spec.workload.workloadTemplate.%s.spec", key);
    return yurt_check_selector(spec, path, err) && yurt_check_count(spec, path, "replicas", err);
}

static bool check_text(const json_t *mapping, const char *path, const char *field,
                       struct cor_error *err)
{
    return cor_get_str(mapping, field) || yurt_refuse(err, path, field, "must be a string");
}

static bool check_image(const json_t *image, const char *path, struct cor_error *err)
{
    return check_text(image, path, "name", err) && check_text(image, path, "targetImage", err);
}

static bool check_patch(const json_t *patch, const char *path, struct cor_error *err)
{
    if (!cor_is_among(cor_get_str_or(patch, "", "operation"),
                      COR_STRINGS("add", "remove", "replace")))
        return yurt_refuse(err, path, "operation", "must be add, remove or replace");
    return check_text(patch, path, "path", err) &&
           yurt_check_keys(patch, path, COR_STRINGS("operation", "path", "value"), err);
}

typedef bool check_fn(const json_t *item, const char *path, struct cor_error *err);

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
    return yurt_check_keys(changes, path, known, err) &&
           yurt_check_count(changes, path, "replicas", err) &&
           check_each(changes, path, "containerImages", check_image, err) &&
           check_each(changes, path, "patches", check_patch, err);
}

static bool check_tweak(const json_t *tweak, const char *path, struct cor_error *err)
{
    const char *const *known = COR_STRINGS("pools", "nodepoolSelector", "tweaks");
    cor_auto_free char *changes_path = cor_format("%s.tweaks", path);
    return yurt_check_keys(tweak, path, known, err) && check_pool_selector(tweak, path, err) &&
           check_changes(cor_get(tweak, "tweaks"), changes_path, err);
}

bool yurt_validate_v1beta1(const json_t *set, struct cor_error *err)
{
    const json_t *spec = cor_get(set, "spec");
    const json_t *workload = cor_get(spec, "workload");
    return check_name(set, err) && pattern_check(spec, "spec", spec_types, err) &&
           yurt_check_unmixed(spec, COR_STRINGS("topology", "workloadTemplate", "selector"),
                              "v1alpha1", err) &&
           yurt_check_count(spec, "spec", "revisionHistoryLimit", err) &&
           check_pool_selector(spec, "spec", err) &&
           check_template(cor_get(workload, "workloadTemplate"), err) &&
           check_each(workload, "spec.workload", "workloadTweaks", check_tweak, err);
}
