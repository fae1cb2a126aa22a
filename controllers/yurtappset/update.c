/* Brings a live workload to its rendering, without undoing what others have added to it. */
#include "yurtappset/internal.h"

#include "builtin/schema.h"

#include <coracle/names.h>

/*
 * Going back to a pod template without restarting the pods that still run it.
 *
 * Kubernetes keeps a pod only if the template is exactly the one that made it. Two things in a
 * template do not come from the set: the label with the revision at which it was written, and the
 * annotation of `kubectl rollout restart`. So when we replace a template, we note both in the
 * workload's YAS_EARLIER_TEMPLATES, and put them back if that template returns. The note is JSON:
 *
 *     {"<the start of the template's hash>": {"revision": "<name>", "restartedAt": "<time>"}}
 */

enum {
    KEY_LEN = 16,
    MAX_REMEMBERED = 10,
    MAX_KEPT = 5, /* when a rollout is over, to leave room for the next ones */
};

static char *key_new(const char *hash)
{
    return cor_format("%.*s", KEY_LEN, hash);
}

static json_t *earlier_templates_new(const json_t *workload)
{
    return meta_parse_mapping_new(cor_annotation(workload, YAS_EARLIER_TEMPLATES));
}

static json_t *entry_new(const json_t *live)
{
    const json_t *template = cor_get(live, "spec", "template");
    json_t *entry = cor_object_new();
    cor_set_str(entry, cor_label(template, YURT_REVISION_LABEL), "revision");
    cor_set_str(entry, cor_annotation(template, RESTARTED_AT_ANNOTATION), "restartedAt");
    return entry;
}

static void restore(json_t *template, const json_t *entry)
{
    if (cor_is_label_value(cor_get_str(entry, "revision")))
        cor_set_label(template, YURT_REVISION_LABEL, cor_get_str(entry, "revision"));
    if (!cor_annotation(template, RESTARTED_AT_ANNOTATION))
        cor_set_annotation(template, RESTARTED_AT_ANNOTATION, cor_get_str(entry, "restartedAt"));
}

/* The hash that it would have without its misspelt fields, which the server is going to drop. */
static struct cor_sha256 hash_as_stored(const json_t *rendered)
{
    json_auto_t *template = workload_known_template_new(rendered);
    cor_set_label(template, YURT_REVISION_LABEL, NULL);
    return workload_hash(template);
}

static const json_t *find_entry(const json_t *earlier, const char *hash)
{
    cor_auto_free char *key = key_new(hash);
    return cor_get(earlier, key);
}

static void store(json_t *workload, const json_t *earlier)
{
    set_json_annotation(workload, YAS_EARLIER_TEMPLATES, cor_len(earlier) ? earlier : NULL);
}

/*
 * Once a rollout is over, no pod runs an earlier template. But if the user rolled the workload
 * back, its present template is one of those, and only its revision label tells which.
 */
static void forget_unused(json_t *updated, const json_t *live, const json_t *earlier)
{
    json_auto_t *present = entry_new(live);
    json_auto_t *kept = cor_object_new();
    if (yas_may_be_hand_edited(live)) {
        cor_each_member (key, entry, earlier) {
            if (cor_is(entry, cor_get_str(present, "revision"), "revision") &&
                cor_len(kept) < MAX_KEPT)
                cor_set(kept, present, key);
        }
    }
    store(updated, kept);
}

/* Notes on `updated` how to go back to the pod template of `live`. */
static void remember_template(json_t *updated, const json_t *live)
{
    const char *hash = cor_annotation(live, YAS_TEMPLATE_HASH);
    json_auto_t *earlier = earlier_templates_new(updated);

    /* A full note keeps its oldest entries: after many failed rollouts, the pods run the first. */
    if (!hash || yas_is_rewrite_requested(live) || cor_len(earlier) >= MAX_REMEMBERED)
        return;

    cor_auto_free char *key = key_new(hash);
    cor_put(earlier, entry_new(live), key);
    store(updated, earlier);
}

/* Gives `updated`, which is a copy of `live`, the pod template of `rendered`. */
static void replace_template(json_t *updated, const json_t *live, const json_t *rendered)
{
    cor_set(updated, cor_get(rendered, "spec", "template"), "spec", "template");
    json_t *template = cor_edit(updated, "spec", "template");

    /* If the pods would be no different, keep the label and annotation that they have. */
    struct cor_sha256 stored = hash_as_stored(rendered);
    if (yas_is_rewrite_requested(live) || yas_makes_same_pods(live, rendered) ||
        cor_str_equal(stored.hex, cor_annotation(live, YAS_TEMPLATE_HASH))) {
        json_auto_t *present = entry_new(live);
        restore(template, present);
        return;
    }

    json_auto_t *earlier = earlier_templates_new(live);
    restore(template, find_entry(earlier, cor_annotation(rendered, YAS_TEMPLATE_HASH))
                          ?: find_entry(earlier, stored.hex));
    if (workload_is_ready(live) && workload_is_updated(live))
        forget_unused(updated, live, earlier);
}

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
        replace_template(updated, live, rendered);
    if (!meta_agree_on_annotation(live, rendered, YAS_TEMPLATE_HASH))
        remember_template(updated, live);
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
    if (!yas_has_hashes(live))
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
 * the set has not changed since. The workload then only gets its hashes back, and has drifted.
 */
static struct yas_changes changes_to_make(const json_t *live, const json_t *rendered)
{
    bool is_at_target = cor_str_equal(cor_label(live, YURT_REVISION_LABEL),
                                      cor_label(rendered, YURT_REVISION_LABEL));
    struct yas_changes changes = yas_changes_since(live, rendered);
    if (changes.template && is_at_target && yas_was_rolled_back(live))
        return (struct yas_changes){0};
    return changes;
}

/* Most workloads of a large set need nothing. This finds them without making a copy of each. */
static bool is_up_to_date(const json_t *live, const json_t *rendered)
{
    return has_all_members(cor_annotations(live), cor_annotations(rendered)) &&
           has_all_members(cor_labels(live), cor_labels(rendered)) &&
           meta_agree_on_annotation(live, rendered, YAS_TEMPLATE_HASH) &&
           workload_replicas(live) ==
               cor_get_int(rendered, workload_replicas(live), "spec", "replicas");
}

/* The cache holds a workload's pod template and replicas, but not all its other settings. */
bool yas_plan_update(const struct cor_view *view, const struct yas_set *set, const json_t *cached,
                     const json_t *rendered, struct cor_plan *plan, struct cor_error *err)
{
    if (is_up_to_date(cached, rendered))
        return true;

    struct yas_changes changes = changes_to_make(cached, rendered);
    const json_t *live = changes.settings_but_replicas ? cor_view_whole(view, cached, err) : cached;
    if (!live)
        return false;

    json_auto_t *updated = updated_new(set, live, rendered, changes);
    if (!cor_equal(updated, live))
        cor_plan_update(plan, live, updated, why_update(live, rendered, changes));
    return true;
}
