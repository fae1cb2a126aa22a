/*
 * An entry here is one of `managedFields`, with a set of fields under "set" in place of `fieldsV1`.
 * A manager's applies and its other writes have an entry each, and can conflict with each other.
 */
#include "fake/field_manager.h"

#include "fake/field_set.h"

#include <coracle/timestamp.h>

#define APPLY "Apply"
#define UPDATE "Update"

static bool is_entry_of(const json_t *entry, const char *manager, const char *operation)
{
    return cor_is(entry, manager, "manager") && cor_is(entry, operation, "operation") &&
           !cor_has(entry, "subresource");
}

/* Lends that manager's entry, which is added if need be. */
static json_t *entry_of(json_t *entries, const char *manager, const char *operation,
                        const char *api_version)
{
    cor_each_edit (entry, entries) {
        if (is_entry_of(entry, manager, operation))
            return entry;
    }
    json_t *entry = cor_object_new();
    cor_set_str(entry, manager, "manager");
    cor_set_str(entry, operation, "operation");
    cor_set_str(entry, api_version, "apiVersion");
    cor_set_str(entry, "FieldsV1", "fieldsType");
    cor_edit_object(entry, "set");
    cor_push(entries, entry);
    return entry;
}

static void stamp(json_t *entry, const struct cor_field_write *write)
{
    cor_set_str(entry, cor_timestamp(write->unix_seconds).text, "time");
}

static json_t *entries_new(const json_t *object)
{
    json_t *entries = cor_array_new();
    cor_each (stored, cor_get(object, "metadata", "managedFields")) {
        json_t *entry = cor_copy(cor_as_object(stored)) ?: cor_object_new();
        cor_put(entry, cor_field_set_decoded_new(cor_get(stored, "fieldsV1")), "set");
        cor_push(entries, entry);
    }
    return entries;
}

/* An entry without fields is dropped. */
static void store_entries(json_t *object, const json_t *entries)
{
    cor_unset(object, "metadata", "managedFields");
    cor_each (entry, entries) {
        if (cor_len(cor_get(entry, "set")) == 0)
            continue;
        json_t *stored = cor_copy(entry);
        cor_unset(stored, "set");
        cor_put(stored, cor_field_set_encoded_new(cor_get(entry, "set")), "fieldsV1");
        cor_push(object, stored, "metadata", "managedFields");
    }
}

static bool is_changed(const json_t *before, const json_t *after, const char *path)
{
    return !cor_equal(cor_get(before, path), cor_get(after, path));
}

/* Takes from every manager the fields that a write changes or removes. */
static void release_changed(json_t *entries, const json_t *before, const json_t *after)
{
    cor_each_edit (entry, entries) {
        cor_each_member (path, unused, cor_get(entry, "set")) {
            if (is_changed(before, after, path))
                cor_unset(entry, "set", path);
        }
    }
}

static void add_changed(json_t *set, const json_t *before, const json_t *after)
{
    cor_each_member (path, unused, after) {
        if (is_changed(before, after, path))
            cor_set_bool(set, true, path);
    }
}

void cor_field_manager_record(const struct cor_field_write *write, json_t *object)
{
    json_auto_t *before = cor_field_set_of_new(write->kind, write->stored);
    json_auto_t *after = cor_field_set_of_new(write->kind, object);
    json_auto_t *entries = entries_new(write->stored);
    release_changed(entries, before, after);
    json_t *own = entry_of(entries, write->manager, UPDATE, write->api_version);
    add_changed(cor_edit(own, "set"), before, after);
    if (!cor_equal(before, after))
        stamp(own, write);
    store_entries(object, entries);
}

/* Applying. */

/* As on a real server, the fields of an object without managers all belong to a made-up one. */
static json_t *entries_for_apply_new(const struct cor_field_write *write, const json_t *live)
{
    json_t *entries = entries_new(write->stored);
    if (cor_len(entries) == 0) {
        json_t *entry = entry_of(entries, "before-first-apply", UPDATE, write->api_version);
        add_changed(cor_edit(entry, "set"), NULL, live);
    }
    return entries;
}

static json_t *conflict_new(const json_t *entry, const char *path)
{
    cor_auto_free char *field = cor_field_path_text_new(path);
    cor_auto_free char *message =
        cor_format("conflict with \"%s\"", cor_get_str_or(entry, "", "manager"));
    json_t *cause = cor_object_new();
    cor_set_str(cause, "FieldManagerConflict", "reason");
    cor_set_str(cause, message, "message");
    cor_set_str(cause, field, "field");
    return cause;
}

json_t *cor_field_manager_conflicts_new(const struct cor_field_write *write, const json_t *manifest)
{
    json_auto_t *live = cor_field_set_of_new(write->kind, write->stored);
    json_auto_t *wanted = cor_field_set_of_new(write->kind, manifest);
    json_auto_t *entries = entries_for_apply_new(write, live);
    json_t *causes = cor_array_new();
    cor_each (entry, entries) {
        if (is_entry_of(entry, write->manager, APPLY))
            continue;
        cor_each_member (path, unused, cor_get(entry, "set")) {
            if (cor_has(wanted, path) && is_changed(live, wanted, path))
                cor_push(causes, conflict_new(entry, path));
        }
    }
    return causes;
}

/* An element of a list goes with its last manager, also if others have set fields in it. */
static bool is_managed(const json_t *entries, const char *path)
{
    cor_each (entry, entries) {
        const json_t *set = cor_get(entry, "set");
        if (cor_has(set, path) ||
            (!cor_field_path_is_element(path) && cor_field_set_has_below(set, path)))
            return true;
    }
    return false;
}

/* To set a member of a mapping is not to claim the mapping. */
static void add_claimed(json_t *set, const json_t *wanted)
{
    cor_each_member (path, unused, wanted) {
        if (cor_field_path_is_element(path) || !cor_field_set_has_below(wanted, path))
            cor_set_bool(set, true, path);
    }
}

json_t *cor_field_manager_applied_new(const struct cor_field_write *write, const json_t *manifest)
{
    json_auto_t *live = cor_field_set_of_new(write->kind, write->stored);
    json_auto_t *wanted = cor_field_set_of_new(write->kind, manifest);
    json_auto_t *entries = entries_for_apply_new(write, live);
    json_t *own = entry_of(entries, write->manager, APPLY, write->api_version);
    json_auto_t *applied_before = cor_copy(cor_get(own, "set"));
    cor_put(own, cor_object_new(), "set");

    json_auto_t *merged = cor_copy(live);
    cor_set_all(merged, wanted);
    cor_each_member (path, unused, applied_before) {
        if (!cor_has(wanted, path) && !is_managed(entries, path))
            cor_field_set_remove(merged, path, wanted);
    }
    release_changed(entries, live, merged);
    add_claimed(cor_edit(own, "set"), wanted);
    if (!cor_equal(live, merged))
        stamp(own, write);

    json_t *object = cor_field_set_object_new(merged);
    store_entries(object, entries);
    return object;
}
