/* A set's earlier versions, as the `rollout` command shows and restores them. */
#include "yurtappset/internal.h"

#include "shared/rollout/observe.h"

json_t *yas_stored_rollout_new(const struct cor_view *view, const json_t *object)
{
    return yas_rollout_state_new(yas_checkpoint(view, object));
}

json_t *yas_history_new(const struct cor_view *view, const json_t *object)
{
    cor_auto(yas_set) set = yas_unchecked_set_new(object);
    const json_t *current = yas_target_revision(view, set);
    const char *good = yas_good_revision(yas_checkpoint(view, object));

    json_auto_t *revisions = yas_revisions_new(view, set);
    json_t *history = cor_array_new();
    cor_each (revision, revisions) {
        json_auto_t *spec = yas_recorded_spec_new(set, revision);
        if (!spec)
            continue;
        cor_push(history, rollout_revision_new((struct rollout_revision){
                              .number = yas_revision_number(revision),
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
    cor_auto(yas_set) set = yas_unchecked_set_new(object);
    bool is_of_its_shape = cor_get_object(checkpoint, "data", "spec", set->shape->revision_key);
    cor_auto_free char *version = is_of_its_shape ? yas_version_new(set, checkpoint) : NULL;
    json_auto_t *spec = version ? yas_restored_spec_new(object, checkpoint) : NULL;
    return cor_copy(spec);
}
