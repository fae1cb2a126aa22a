#include "deployable/internal.h"

#include <inttypes.h>

enum {
    MAX_REVISIONS = 10,
    MAX_REVISION_SIZE = 256 * 1024, /* the present and the last good one must fit beside the spec */
    MAX_OTHERS_SIZE = 64 * 1024,    /* of all the others, which each watch event carries too */
    VERSION_LEN = 10,
    UID_LEN = 6,
};

static const json_t *templates_of(const json_t *revision)
{
    return cor_get(revision, "spec", "hybridtemplates");
}

static int64_t number_of(const json_t *revision)
{
    return cor_get_int(revision, 0, "revision");
}

static size_t size_of(const json_t *revision)
{
    return encoded_size(templates_of(revision));
}

/* At any depth, since a template may itself carry objects. */
static bool holds_secret(const json_t *json)
{
    cor_each (element, json) {
        if (holds_secret(element))
            return true;
    }
    cor_each_member (key, member, json) {
        if (holds_secret(member))
            return true;
    }
    return cor_is_kind(json, &cor_kind_secret);
}

static bool is_last_good(const json_t *revision)
{
    return cor_get_bool(revision, false, HYB_LAST_GOOD);
}

/* As with a Deployment, going back to earlier templates gives their revision the next number. */
void dpl_history_read(const json_t *hdpl, struct dpl_history *history)
{
    const json_t *stored = cor_get_array(hdpl, "status", HYB_HISTORY);
    const json_t *newest = cor_len(stored) ? cor_at(stored, cor_len(stored) - 1) : NULL;
    const json_t *same = NULL;
    history->revisions = cor_array_new();
    cor_each (revision, stored) {
        if (!same && cor_equal(templates_of(revision), templates_of(hdpl)))
            same = revision;
        else if (cor_as_object(revision))
            cor_append(history->revisions, revision);
    }
    if (!same && size_of(hdpl) > MAX_REVISION_SIZE)
        return;

    json_t *present = cor_copy(same) ?: cor_object_new();
    if (!same) {
        cor_set(cor_edit_object(present, "spec"), templates_of(hdpl), "hybridtemplates");
        cor_set_str(present, cor_annotation(hdpl, ROLLOUT_CHANGE_CAUSE), HYB_CHANGE_CAUSE);
    }
    cor_set(present, cor_get(hdpl, "spec", "dependencies"), "spec", "dependencies");

    /* The cast keeps a hand-edited number from overflowing. */
    if (!same || same != newest)
        cor_set_int(present, (int32_t)number_of(newest) + INT64_C(1), "revision");
    cor_push(history->revisions, present);
    history->present = present;
}

void dpl_history_release(struct dpl_history *history)
{
    json_decref(history->revisions);
}

const json_t *dpl_last_good(const struct dpl_history *history)
{
    cor_each (revision, history->revisions) {
        if (is_last_good(revision))
            return revision;
    }
    return NULL;
}

void dpl_history_promote(struct dpl_history *history)
{
    cor_each_edit (revision, history->revisions)
        cor_put(revision, revision == history->present ? cor_bool_new(true) : NULL, HYB_LAST_GOOD);
}

/*
 * The name shows in Events, and the hash of a Secret would let their readers test guesses at it. A
 * number serves in its place. Numbers start again if the hdpl is made anew, hence the UID.
 */
char *dpl_version_new(const json_t *hdpl, const struct dpl_history *history)
{
    if (holds_secret(templates_of(hdpl)))
        return cor_format("r%" PRId64 "-%.*s", number_of(history->present), UID_LEN,
                          cor_json_sha256(cor_get(hdpl, "metadata", "uid")).hex);
    return cor_format("%.*s", VERSION_LEN, cor_json_sha256(templates_of(hdpl)).hex);
}

void dpl_history_store(const struct dpl_history *history, struct cor_plan *plan)
{
    json_auto_t *kept = cor_copy(history->revisions);
    size_t count = 0;
    size_t others_size = 0;
    for (size_t i = cor_len(kept); i-- > 0;) {
        const json_t *revision = cor_at(history->revisions, i);
        if (revision == history->present || is_last_good(revision)) {
            count++;
            continue;
        }
        others_size += size_of(revision);
        if (++count > MAX_REVISIONS || others_size > MAX_OTHERS_SIZE)
            cor_remove_at(kept, i);
    }
    cor_put(cor_plan_status(plan), cor_take(&kept), HYB_HISTORY);
}

/*
 * Once the templates hold no Secret, more people may come to read the hdpl. So a revision with a
 * Secret then stays only as long as a rollout may go back to it.
 */
void dpl_history_drop_secrets(const json_t *hdpl, struct cor_plan *plan)
{
    json_t *revisions = cor_edit(cor_plan_status(plan), HYB_HISTORY);
    if (holds_secret(templates_of(hdpl)))
        return;

    bool may_go_back = rollout_is_staged(hdpl) && cor_has(hdpl, "spec", "placement");
    for (size_t i = cor_len(cor_as_array(revisions)); i-- > 0;) {
        const json_t *revision = cor_at(revisions, i);
        if (holds_secret(templates_of(revision)) && !(may_go_back && is_last_good(revision)))
            cor_remove_at(revisions, i);
    }
}
