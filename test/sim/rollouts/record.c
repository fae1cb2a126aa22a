#include "rollouts/record.h"

#include "builtin/kinds.h"
#include "hybrid/keys.h"
#include "yurtappset/internal.h"

static void read_checkpoint(struct record *record, const json_t *family,
                            const struct cor_storage *hub)
{
    json_auto_t *revisions = cor_storage_list_new(hub, &cor_kind_controller_revision);
    const json_t *newest = NULL;
    cor_each (revision, revisions) {
        if (yas_is_checkpoint(revision) &&
            cor_get_int(revision, 0, "revision") > cor_get_int(newest, 0, "revision"))
            newest = revision;
    }
    record->good = version_in(family, cor_get(newest, "data"));
    record->state = yas_rollout_state_new(newest);
}

static void read_status(struct record *record, const json_t *family, const json_t *status)
{
    cor_each (revision, cor_get(status, HYB_HISTORY)) {
        if (cor_get_bool(revision, false, "lastGood"))
            record->good = version_in(family, revision);
    }
    record->state = json_incref((json_t *)cor_get(status, HYB_ROLLOUT));
}

struct record record_read(const json_t *family, const struct cor_storage *hub)
{
    const json_t *subject = stored_subject(family, hub);
    struct record record = {rollout_phase_of(cor_condition_of(subject, ROLLOUT_CONDITION))};
    if (is_set(family))
        read_checkpoint(&record, family, hub);
    else
        read_status(&record, family, cor_get(subject, "status"));

    /* A key starts with the target's name, which is one letter. */
    cor_each_member (key, entry, cor_get(record.state, ROLLOUT_TARGETS)) {
        uint64_t target = BIT(key[0] - target_names[0][0]);
        if (rollout_has_turn(record.state, key))
            record.turns |= target;
        else if (!cor_is(entry, "Failed"))
            record.changing |= target;
    }
    return record;
}

void record_release(struct record *record)
{
    json_decref(record->state);
}

bool record_says_halted(const struct record *record)
{
    return record->phase == ROLLOUT_HALTED || record->phase == ROLLOUT_ROLLED_BACK;
}

bool record_continues(const struct record *record, const struct record *earlier)
{
    return cor_equal(cor_get(record->state, "version"), cor_get(earlier->state, "version")) &&
           cor_equal(cor_get(record->state, "retry"), cor_get(earlier->state, "retry"));
}
