/*
 * A set's history: one ControllerRevision for each `revision_spec` that it has had.
 *
 * A revision is found by what it records, never by its name. The name is in the pods' labels, so
 * one that another program or release chose has to stay in use.
 */
#include "yurtappset/internal.h"

#include "meta/patterns.h"

#include <inttypes.h>

#define HASH_LABEL "controller.kubernetes.io/hash"

enum {
    COLLISION_LIMIT = 8,
    PREFIX_LIMIT = 52, /* with a dash and ten digits, a name still fits in a label value */
};

int64_t yas_revision_number(const json_t *revision)
{
    return cor_get_int(revision, 0, "revision");
}

json_t *yas_recorded_spec_new(const struct yas_set *set, const json_t *revision)
{
    const char *key = set->shape->revision_key;
    const json_t *recorded = cor_get_object(revision, "data", "spec", key);
    if (!recorded)
        return NULL;
    json_t *spec = cor_object_new();
    cor_set(spec, recorded, key);
    cor_unset(spec, key, "$patch");
    return spec;
}

static int compare_number_then_age(const json_t *a, const json_t *b)
{
    if (yas_revision_number(a) == yas_revision_number(b))
        return cor_compare_age(a, b);
    return yas_revision_number(a) < yas_revision_number(b) ? -1 : 1;
}

json_t *yas_revisions_new(const struct cor_view *view, const struct yas_set *set)
{
    json_t *history = cor_array_new();
    cor_each (revision, cor_view_owned(view, &cor_kind_controller_revision, set->object)) {
        if (!yas_is_checkpoint(revision))
            cor_list_add(history, revision);
    }
    cor_list_sort(history, compare_number_then_age);
    return history;
}

/* NULL if there is none. */
static const json_t *newest_of(const json_t *history)
{
    return cor_len(history) ? cor_at(history, cor_len(history) - 1) : NULL;
}

static int64_t next_number(const json_t *history)
{
    int64_t highest = yas_revision_number(newest_of(history));
    return highest < INT64_MAX ? highest + 1 : highest;
}

static void quote_value(json_t *patch, const void *unused)
{
    (void)unused;
    cor_auto_free char *text = encoded_new(cor_get(patch, "value"));
    cor_set_str(patch, text, "value");
}

/*
 * The value of a JSON patch is turned into text first. The normal form would drop an empty list,
 * and in a patch even that means something.
 */
static json_t *normal_form_new(const json_t *revision_spec)
{
    json_auto_t *quoted = cor_copy(revision_spec);
    cor_unset(quoted, "$patch"); /* in a revision, and in a spec that was pasted from one */
    pattern_edit(quoted, "workloadTweaks[].tweaks.patches[]", quote_value, NULL);
    return workload_normal_form_new(quoted);
}

/* A revision that we stored ourselves is an exact copy, plus `$patch`. That is cheap to check. */
static bool is_copy_of(const json_t *revision_spec, const json_t *recorded)
{
    cor_each_member (key, value, recorded) {
        if (!cor_str_equal(key, "$patch") && !cor_equal(value, cor_get(revision_spec, key)))
            return false;
    }
    cor_each_member (key, value, revision_spec) {
        if (!cor_has(recorded, key))
            return false;
    }
    return true;
}

/* `*normal_form` caches that of the set's `revision_spec` between calls. It starts as NULL. */
static bool is_revision_of(const struct yas_set *set, const json_t *revision, json_t **normal_form)
{
    const json_t *stored = cor_get_object(revision, "data", "spec", set->shape->revision_key);
    if (!stored || is_copy_of(set->revision_spec, stored))
        return stored != NULL;

    json_auto_t *revision_spec = cor_copy(stored);
    if (set->shape->fill_defaults)
        set->shape->fill_defaults(revision_spec, set->object);
    json_auto_t *recorded = normal_form_new(revision_spec);
    *normal_form = *normal_form ?: normal_form_new(set->revision_spec);
    return cor_equal(recorded, *normal_form);
}

const json_t *yas_target_revision(const struct cor_view *view, const struct yas_set *set)
{
    json_auto_t *normal_form = NULL;
    json_auto_t *history = yas_revisions_new(view, set);
    for (size_t i = cor_len(history); i-- > 0;) {
        if (is_revision_of(set, cor_at(history, i), &normal_form))
            return cor_at(history, i);
    }
    return NULL;
}

json_t *yas_current_revisions_new(const struct cor_view *view, const struct yas_set *set)
{
    json_auto_t *normal_form = NULL;
    json_auto_t *history = yas_revisions_new(view, set);
    json_t *names = cor_object_new();
    cor_each (revision, history) {
        if (is_revision_of(set, revision, &normal_form))
            meta_add_key(names, cor_name(revision));
    }

    /*
     * Two more revisions count, if OpenYurt's status says that it had finished with this spec. The
     * newest may differ from the set, because OpenYurt dropped the fields that it did not know. And
     * OpenYurt 1.4 labels Deployments with `status.currentRevision`, which it never advances.
     */
    const json_t *status = cor_get(set->object, "status");
    if (cor_get_int(status, -1, "observedGeneration") == cor_generation(set->object) &&
        !meta_condition_is(set->object, set->shape->update_condition, "False")) {
        meta_add_key(names, cor_name(newest_of(history)));
        meta_add_key(names, cor_get_str_or(status, "", "currentRevision"));
        cor_unset(names, ""); /* in case either is missing */
    }
    return names;
}

/* As for the built-in kinds, the data is a patch that takes the set back to this revision. */
static json_t *data_new(const struct yas_set *set)
{
    json_t *data = cor_object_new();
    cor_put(data, meta_shallow_copy_new(set->revision_spec), "spec", set->shape->revision_key);
    cor_set_str(data, "replace", "spec", set->shape->revision_key, "$patch");
    return data;
}

/* 32-bit FNV-1, carried on from `sum`. */
static uint32_t fnv(uint32_t sum, const char *text)
{
    for (; *text; text++)
        sum = (sum * 16777619U) ^ (uint8_t)*text;
    return sum;
}

static uint32_t sum_of(const json_t *data)
{
    cor_auto_free char *text = encoded_new(data);
    return fnv(2166136261U, text);
}

/*
 * The sum of the data and then of the count, in decimal, with the digits swapped for characters
 * that cannot spell words.
 */
static char *hash_new(uint32_t data_sum, int64_t collision_count)
{
    cor_auto_free char *count = cor_format("%" PRId64, collision_count);
    char *hash = cor_format("%" PRIu32, fnv(data_sum, count));
    for (char *digit = hash; *digit; digit++)
        *digit = "456789bcdf"[*digit - '0'];
    return hash;
}

static char *name_new(const struct yas_set *set, const char *hash)
{
    return cor_format("%.*s-%s", yas_name_prefix_len(set, PREFIX_LIMIT), cor_name(set->object),
                      hash);
}

static int64_t reported_collisions(const struct yas_set *set)
{
    return (int32_t)cor_get_int(set->object, 0, "status", "collisionCount");
}

static char *name_at_count_new(const struct yas_set *set, uint32_t data_sum, int64_t count)
{
    cor_auto_free char *hash = hash_new(data_sum, count);
    return name_new(set, hash);
}

/* The first count, from the reported one on, that gives a name which no revision in view has. */
static int64_t first_free_count(const struct cor_view *view, const struct yas_set *set,
                                uint32_t data_sum)
{
    for (int64_t count = reported_collisions(set);; count++) {
        cor_auto_free char *name = name_at_count_new(set, data_sum, count);
        struct cor_key key = {cor_namespace(set->object), name};
        if (!cor_view_has(view, &cor_kind_controller_revision, key))
            return count;
    }
}

/*
 * Somebody else's revision may have had the name that we tried first. That one is not cached, so
 * only the name that the target got shows how many names were taken.
 */
int64_t yas_collision_count(const struct cor_view *view, const struct yas_set *set,
                            const json_t *target)
{
    json_auto_t *data = data_new(set);
    uint32_t data_sum = sum_of(data);
    int64_t reported = reported_collisions(set);
    for (int64_t count = reported; count < reported + COLLISION_LIMIT; count++) {
        cor_auto_free char *name = name_at_count_new(set, data_sum, count);
        if (cor_str_equal(name, cor_name(target)))
            return count;
    }
    return first_free_count(view, set, data_sum);
}

json_t *yas_revision_new(const struct yas_set *set, const char *name, int64_t number,
                         const json_t *data)
{
    json_t *revision = cor_child_new(set->owner, &cor_kind_controller_revision, name);
    cor_set(revision, set->revision_labels, "metadata", "labels");
    cor_set_int(revision, number, "revision");
    cor_put(revision, meta_share(data), "data");
    return revision;
}

void yas_plan_revision(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan)
{
    cor_plan_group(plan, "new revision", YAS_CREATE_REVISION);
    json_auto_t *data = data_new(set);
    uint32_t data_sum = sum_of(data);

    /*
     * No hash collides this often. Something, such as a webhook, alters each revision that we
     * create, so we never recognise it, and would go on creating more under new names.
     */
    int64_t collisions = first_free_count(view, set, data_sum);
    if (collisions - reported_collisions(set) >= COLLISION_LIMIT) {
        struct cor_error err;
        cor_fail(&err, COR_E_INVALID,
                 "%d revisions have the names for this template, and none records it",
                 COLLISION_LIMIT);
        cor_plan_fail(plan, &err);
        return;
    }

    json_auto_t *history = yas_revisions_new(view, set);
    cor_auto_free char *hash = hash_new(data_sum, collisions);
    cor_auto_free char *name = name_new(set, hash);

    json_auto_t *revision = yas_revision_new(set, name, next_number(history), data);
    cor_set_label(revision, HASH_LABEL, hash);
    cor_set_annotation(revision, ROLLOUT_CHANGE_CAUSE,
                       cor_annotation(set->object, ROLLOUT_CHANGE_CAUSE));
    cor_plan_create(plan, revision, "no revision records the set's template");
}

/* The names of the revisions that must stay, as the keys of a mapping. */
static json_t *in_use_new(const struct cor_view *view, const struct yas_set *set,
                          const json_t *target)
{
    json_t *in_use = cor_object_new();
    meta_add_key(in_use, cor_name(target));
    meta_add_key(in_use, yas_good_revision(yas_checkpoint(view, set->object)) ?: "");
    yas_each_workload (workload, set->workloads->all)
        meta_add_key(in_use, workload->revision ?: "");
    return in_use;
}

void yas_plan_history(const struct cor_view *view, const struct yas_set *set, const json_t *target,
                      struct cor_plan *plan)
{
    json_auto_t *history = yas_revisions_new(view, set);
    cor_plan_group(plan, "revision history", YAS_KEEP_HISTORY);
    if (yas_revision_number(target) < yas_revision_number(newest_of(history))) {
        json_auto_t *renumbered = cor_copy(target);
        cor_set_int(renumbered, next_number(history), "revision");
        cor_plan_update(plan, target, renumbered, "the set went back to this revision");
    }

    json_auto_t *in_use = in_use_new(view, set, target);
    int64_t surplus = (int64_t)cor_len(history) - yurt_history_limit(set->object);
    cor_each (revision, history) {
        if (surplus > 0 && !cor_has(in_use, cor_name(revision))) {
            cor_plan_delete(plan, revision, COR_BACKGROUND, "it is beyond the history limit");
            surplus--;
        }
    }
}
