/* A set's earlier versions, as the `rollout` command shows and restores them. */
#include "yurtappset/internal.h"

#include "shared/rollout/observe.h"

json_t *yas_stored_rollout_new(const struct cor_view *view, const json_t *object)
{
    return yas_rollout_state_new(yas_checkpoint(view, object));
}

/* Only what is needed to compare versions. The spec may be invalid, as before an `undo`. */
static struct yas_set *unchecked_set_new(const json_t *object)
{
    struct yas_set *set = cor_alloc(sizeof *set);
    set->object = object;
    set->shape = yas_shape_of(object);
    set->revision_spec = cor_copy(cor_get(object, "spec", set->shape->revision_key));
    if (set->shape->fill_defaults)
        set->shape->fill_defaults(set->revision_spec, object);
    set->pools = cor_object_new();
    cor_each (pool, cor_get(object, "spec", "topology", "pools"))
        cor_put(set->pools, meta_share(pool), cor_get_str_or(pool, "", "name"));
    return set;
}

/* What a revision records of the spec. NULL if it is of the set's other shape. */
static json_t *recorded_spec_new(const struct yas_set *set, const json_t *revision)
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

json_t *yas_history_new(const struct cor_view *view, const json_t *object)
{
    cor_auto(yas_set) set = unchecked_set_new(object);
    const json_t *current = yas_target_revision(view, set);
    const char *good = yas_good_revision(yas_checkpoint(view, object));

    json_auto_t *revisions = yas_revisions_new(view, set);
    json_t *history = cor_array_new();
    cor_each (revision, revisions) {
        json_auto_t *spec = recorded_spec_new(set, revision);
        if (!spec)
            continue;
        cor_push(history, rollout_revision_new((struct rollout_revision){
                              .number = cor_get_int(revision, 0, "revision"),
                              .change_cause = cor_annotation(revision, ROLLOUT_CHANGE_CAUSE),
                              .is_current = cor_str_equal(cor_name(revision), cor_name(current)),
                              .is_last_good = cor_str_equal(cor_name(revision), good),
                              .spec = spec,
                          }));
    }
    return history;
}

json_t *yas_good_spec_new(const struct cor_view *view, const json_t *object)
{
    const json_t *checkpoint = yas_checkpoint(view, object);
    cor_auto(yas_set) set = unchecked_set_new(object);
    bool is_of_its_shape = cor_get_object(checkpoint, "data", "spec", set->shape->revision_key);
    cor_auto_free char *version = is_of_its_shape ? yas_version_new(set, checkpoint) : NULL;
    json_auto_t *spec = version ? yas_restored_spec_new(object, checkpoint) : NULL;
    return cor_copy(spec);
}
