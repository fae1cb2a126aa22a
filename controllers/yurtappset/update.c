#include "yurtappset/update.h"

#include "yurtappset/drift.h"
#include "yurtappset/going_back.h"
#include "yurtappset/stamps.h"

#include "meta/values.h"
#include "openyurt/yurtappset.h"
#include "shared/workload.h"

/* The selector is immutable, and replicas that nobody asks for are an autoscaler's to choose. */
static void replace_all_but_template(json_t *updated, const json_t *live, const json_t *rendered)
{
    cor_set(updated, cor_get(rendered, "spec"), "spec");
    cor_set(updated, cor_get(live, "spec", "template"), "spec", "template");
    cor_set(updated, cor_get(live, "spec", "selector"), "spec", "selector");
    if (!cor_has(rendered, "spec", "replicas"))
        cor_set(updated, cor_get(live, "spec", "replicas"), "spec", "replicas");
}

/* `live`, with those parts of `rendered` that it lacks. */
static json_t *updated_new(const struct yas_set *set, const json_t *live, const json_t *rendered,
                           struct yas_changes changes)
{
    json_t *updated = cor_copy(live);
    if (changes.settings_but_replicas)
        replace_all_but_template(updated, live, rendered);
    if (changes.template)
        yas_replace_template(updated, live, rendered);
    if (!meta_agree_on_annotation(live, rendered, YAS_TEMPLATE_STAMP))
        yas_remember_template(updated, live);
    bool imposes_replicas = set->shape->undoes_scaling || changes.settings;
    if (imposes_replicas && cor_has(rendered, "spec", "replicas"))
        cor_set(updated, cor_get(rendered, "spec", "replicas"), "spec", "replicas");
    cor_set_all(updated, cor_labels(rendered), "metadata", "labels");
    cor_set_all(updated, cor_annotations(rendered), "metadata", "annotations");
    return updated;
}

static const char *why_update(const json_t *live, const json_t *rendered,
                              struct yas_changes changes)
{
    if (!yas_is_stamped(live))
        return "the previous controller had not brought it up to date";
    if (changes.template)
        return "the pool's pod template changed";
    if (cor_has(rendered, "spec", "replicas") &&
        workload_replicas(live) != workload_replicas(rendered))
        return "the pool asks for another number of replicas";
    if (changes.settings)
        return "the pool's workload settings changed";
    return "its labels or annotations are out of date";
}

/*
 * A rollback by hand leaves the workload's own revision label alone. If that is still the target,
 * the set has not changed since. The workload then only gets its stamps back, and has drifted.
 */
static struct yas_changes changes_to_make(const json_t *live, const json_t *rendered)
{
    bool is_at_target = cor_str_equal(cor_label(live, YURT_REVISION_LABEL),
                                      cor_label(rendered, YURT_REVISION_LABEL));
    return is_at_target && yas_was_rolled_back(live) &&
                   !meta_agree_on_annotation(live, rendered, YAS_TEMPLATE_STAMP)
               ? (struct yas_changes){0}
               : yas_changes_since(live, rendered);
}

/* The cache holds enough of a workload to tell that it is out of date, but not to rewrite it. */
bool yas_plan_update(const struct cor_view *view, const struct yas_set *set, const json_t *cached,
                     const json_t *rendered, struct cor_plan *plan, struct cor_error *err)
{
    struct yas_changes changes = changes_to_make(cached, rendered);
    bool rewrites_spec = changes.template || changes.settings_but_replicas;
    const json_t *live = rewrites_spec ? cor_view_whole(view, cached, err) : cached;
    if (!live)
        return false;

    json_auto_t *updated = updated_new(set, live, rendered, changes);
    if (!cor_equal(updated, live))
        cor_plan_update(plan, live, updated, why_update(live, rendered, changes));
    return true;
}
