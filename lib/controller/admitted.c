#include "controller/admitted.h"

#include "base/text.h"
#include "object/diff.h"

#include <stdlib.h>
#include <string.h>

#define RECORD_PATH "metadata.annotations[" COR_ADMITTED_ANNOTATION "]"
#define ANY_VALUE "*"

enum {
    HASH_LEN = 16,
    RECORD_LIMIT = 32 << 10, /* bytes; all the annotations of an object may have 256 KiB */
    MAX_RECORD_WRITES = 3,   /* after one change, in case a webhook removes the record */
};

/* The last writes. */

struct last_write {
    struct cor_intent intent;
    struct cor_entry *reply; /* to the write, or to the latest record after it */
    unsigned record_writes;
    bool had_unknown_fields;
    bool is_needed; /* the reconcile under way has used it to change the record */
    char id[];
};

static void last_write_free(struct last_write *write)
{
    if (!write)
        return;
    cor_intent_release(&write->intent);
    cor_entry_free(write->reply);
    free(write);
}

void cor_last_writes_release(struct cor_last_writes *writes)
{
    cor_map_each (struct last_write, write, &writes->by_id)
        last_write_free(write);
    cor_map_release(&writes->by_id);
}

/*
 * A field that the server warned of is missing from its schema. A CRD may gain the field at any
 * moment, so we keep sending it. A kind whose group has no dot is built in, and gains it only with
 * a new release of Kubernetes. There its loss is recorded, just as if a webhook had removed it.
 */
static bool may_be_altered(const struct cor_step *step)
{
    if (!step->reply)
        return false;
    return cor_len(step->outcome.unknown_fields) == 0 || !strchr(step->outcome.kind->group, '.');
}

bool cor_last_writes_need_recheck(const struct cor_last_writes *writes, const struct cor_plan *plan)
{
    cor_vec_each (const struct cor_step, step, &plan->steps) {
        if (!may_be_altered(step) || step->verb != COR_VERB_UPDATE || step->is_record)
            continue;
        const struct last_write *earlier = cor_map_get(&writes->by_id, step->uid);
        if (!earlier || !cor_intent_covers(&earlier->intent, &step->intent))
            return true;
    }
    return false;
}

void cor_last_writes_expire(struct cor_last_writes *writes)
{
    struct cor_map kept = {0};
    cor_map_each (struct last_write, write, &writes->by_id) {
        if (write->is_needed) {
            write->is_needed = false;
            cor_map_put(&kept, write->id, write);
        } else {
            last_write_free(write);
        }
    }
    cor_map_release(&writes->by_id);
    writes->by_id = kept;
}

static void add_write(struct cor_last_writes *writes, const struct cor_step *step)
{
    last_write_free(cor_map_remove(&writes->by_id, step->uid));
    struct last_write *write = cor_map_add(&writes->by_id, step->uid, struct last_write, id);
    cor_intent_merge(&write->intent, &step->intent);
    write->reply = cor_entry_ref(step->reply);
    write->had_unknown_fields = cor_len(step->outcome.unknown_fields) > 0;
}

static void add_record_write(struct cor_last_writes *writes, const struct cor_step *step)
{
    struct last_write *write = cor_map_get(&writes->by_id, step->uid);
    if (!write)
        return;
    cor_entry_free(write->reply);
    write->reply = cor_entry_ref(step->reply);
    write->record_writes++;
}

void cor_last_writes_add(struct cor_last_writes *writes, const struct cor_plan *plan,
                         bool has_follow_up)
{
    cor_vec_each (const struct cor_step, step, &plan->steps) {
        if (!may_be_altered(step))
            continue;
        if (step->is_record)
            add_record_write(writes, step);
        else if (has_follow_up)
            add_write(writes, step);
    }
}

bool cor_last_write_had_unknown_fields(const struct cor_last_writes *writes, const json_t *object)
{
    const struct last_write *write = cor_map_get(&writes->by_id, cor_uid(object));
    return write && write->had_unknown_fields;
}

/* The record. */

/* Anyone can edit an annotation, and one that holds no JSON mapping counts as empty. */
static json_t *record_new(const json_t *object)
{
    const char *text = cor_annotation(object, COR_ADMITTED_ANNOTATION) ?: "{}";
    json_auto_t *record = cor_json_parse(text, strlen(text), NULL);
    return cor_as_object(record) ? cor_take(&record) : cor_object_new();
}

/* The start of a field's entry in the record. */
static char *wanted_part_new(const json_t *want)
{
    return cor_format("%.*s ", HASH_LEN, cor_json_sha256(want ?: json_null()).hex);
}

static char *entry_new(const char *wanted_part, const json_t *have)
{
    return cor_format("%s%.*s", wanted_part, HASH_LEN, cor_json_sha256(have ?: json_null()).hex);
}

static bool is_recorded(void *record, const char *path, const json_t *have, const json_t *want)
{
    const char *stored = cor_get_str(record, path);
    if (!stored)
        return false;
    cor_auto_free char *wanted_part = wanted_part_new(want);
    cor_auto_free char *entry = entry_new(wanted_part, have);
    cor_auto_free char *any = cor_format("%s" ANY_VALUE, wanted_part);
    return cor_str_equal(stored, entry) || cor_str_equal(stored, any);
}

json_t *cor_admitted_new(const json_t *stored, const json_t *updated)
{
    json_auto_t *record = record_new(stored);
    if (cor_len(record) == 0)
        return cor_copy(updated);
    return cor_diff_undone_new(stored, updated, is_recorded, record);
}

/* Comparing the differences with the record and the last write. */

struct review {
    json_t *stored; /* the record that the object has */
    json_t *record; /* the one that it should have */
    struct last_write *write;
    struct cor_intent reply; /* see replied_values() */
    size_t differences;
    size_t explained;
};

/*
 * Without a finalizer or an owner reference we could not clean up, or would not know the object as
 * ours. To go on as if we had them is not safe.
 */
static bool is_essential(const char *path)
{
    return cor_starts_with(path, "metadata.finalizers") ||
           cor_starts_with(path, "metadata.ownerReferences");
}

static bool is_from_last_write(const struct review *review, const char *path, const json_t *have,
                               const json_t *want)
{
    return review->write && cor_intent_has(&review->write->intent, path, want) &&
           cor_intent_has(&review->reply, path, have);
}

static void add_entry(struct review *review, const char *path, const json_t *have,
                      const json_t *want)
{
    cor_auto_free char *wanted_part = wanted_part_new(want);
    bool keeps_changing = review->write->record_writes > 0 &&
                          cor_starts_with(cor_get_str_or(review->stored, "", path), wanted_part);
    cor_auto_free char *entry =
        keeps_changing ? cor_format("%s" ANY_VALUE, wanted_part) : entry_new(wanted_part, have);
    cor_set_str(review->record, entry, path);
}

static void review_field(void *arg, const char *path, const json_t *have, const json_t *want)
{
    struct review *review = arg;
    if (cor_str_equal(path, RECORD_PATH))
        return;
    review->differences++;
    if (is_essential(path))
        return;

    if (is_recorded(review->stored, path, have, want)) {
        cor_set(review->record, cor_get(review->stored, path), path);
        review->explained++;
    } else if (is_from_last_write(review, path, have, want)) {
        add_entry(review, path, have, want);
        review->explained++;
    }
}

/*
 * The entries to start the new record from, if the reconciler wants only a part of the object. It
 * says nothing about the other fields, so their entries stay. But if our last write has set a field
 * and admission has let that pass, its entry goes: it would hide a later edit by hand.
 */
static json_t *kept_entries_new(const json_t *stored, const struct last_write *write,
                                const json_t *have)
{
    json_t *kept = cor_copy(stored);
    if (!write || cor_len(stored) == 0)
        return kept;
    struct cor_intent state = cor_intent_of_change(NULL, have);
    cor_each_member (path, entry, stored) {
        if (cor_intent_is_met(&write->intent, &state, path))
            cor_unset(kept, path);
    }
    cor_intent_release(&state);
    return kept;
}

/*
 * The values that the reply to `write` had, wherever `want` differs from it. Others may have
 * written since, as a Deployment's controller does at once, so the resource versions often differ.
 */
static struct cor_intent replied_values(const struct last_write *write,
                                        const struct cor_source *source, const json_t *have,
                                        const json_t *want)
{
    if (cor_str_equal(cor_entry_version(write->reply), cor_resource_version(have)))
        return cor_intent_of_change(want, have);
    json_auto_t *reply = cor_source_object_new(source, write->reply);
    return cor_intent_of_change(want, reply);
}

/* NULL if the record is too large to store. */
static json_t *patch_new(const json_t *record)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, record);
    if (text.len > RECORD_LIMIT)
        return NULL;
    json_t *patch = cor_object_new();
    cor_put(patch, cor_len(record) > 0 ? cor_str_new(text.data) : json_null(), "metadata",
            "annotations", COR_ADMITTED_ANNOTATION);
    return patch;
}

bool cor_may_be_admitted(const struct cor_last_writes *writes, const json_t *have,
                         const json_t *want)
{
    return cor_annotation(have, COR_ADMITTED_ANNOTATION) ||
           (cor_map_get(&writes->by_id, cor_uid(have)) && !cor_equal(have, want));
}

bool cor_is_admitted(struct cor_last_writes *writes, const struct cor_source *source,
                     const json_t *have, const json_t *want, bool is_complete, json_t **patch)
{
    *patch = NULL;
    struct last_write *write = cor_map_get(&writes->by_id, cor_uid(have));
    json_auto_t *stored = record_new(have);
    json_auto_t *record = is_complete ? cor_object_new() : kept_entries_new(stored, write, have);
    struct review review = {.stored = stored, .record = record, .write = write};
    if (write)
        review.reply = replied_values(write, source, have, want);
    cor_diff_visit(have, want, review_field, &review);
    cor_intent_release(&review.reply);
    if (review.explained < review.differences)
        return false;

    if (cor_equal(record, stored))
        return true;
    if (write)
        write->is_needed = true;
    if (!write || write->record_writes < MAX_RECORD_WRITES)
        *patch = patch_new(record);
    return true;
}
