/* The verbs `history` and `undo`. A revision is a record from rollout_revision_new(). */
#include "rollout/internal.h"

#include "cli/plan/output.h"

#include <inttypes.h>

static int64_t number_of(const json_t *revision)
{
    return cor_get_int(revision, 0, "revision");
}

static bool is_marked(const json_t *revision, const char *mark)
{
    return cor_get_bool(revision, false, mark);
}

static const json_t *find_revision(const json_t *history, int64_t number, struct cor_error *err)
{
    cor_auto_buf known = {0};
    cor_each (revision, history) {
        if (number_of(revision) == number)
            return revision;
        cor_buf_separate(&known, ", ");
        cor_buf_printf(&known, "%" PRId64, number_of(revision));
    }
    cor_fail(err, COR_E_NOT_FOUND, "there is no revision %" PRId64 "; the history has %s", number,
             known.len ? known.data : "none");
    return NULL;
}

/* Showing. */

/*
 * Adds each image that `json` names, at any depth: templates, tweaks and wrapped objects all have
 * some. `key` is the key under which `json` stands.
 */
static void add_images(json_t *images, const char *key, const json_t *json)
{
    bool lists_images =
        cor_is_among(key, COR_STRINGS("initContainers", "containers", "containerImages"));
    cor_each (item, json) {
        const char *image = cor_get_str(item, "image") ?: cor_get_str(item, "targetImage");
        if (lists_images && image && !meta_contains(images, image))
            cor_push(images, cor_str_new(image));
        add_images(images, "", item);
    }
    cor_each_member (member, value, json)
        add_images(images, member, value);
}

/* Masks Secret data, and adds "images". */
static void prepare_to_show(json_t *revision)
{
    cor_mask_secrets(NULL, revision);
    json_t *images = cor_array_new();
    add_images(images, "", cor_get(revision, "spec"));
    cor_put(revision, images, "images");
}

static void write_marks(struct cor_buf *cell, const json_t *revision, const char *key)
{
    (void)key;
    cor_buf_add_str(cell, is_marked(revision, "current") ? "current" : "");
    if (is_marked(revision, "last_good")) {
        cor_buf_separate(cell, ",");
        cor_buf_add_str(cell, "last-good");
    }
}

static const struct column revision_columns[] = {
    {"REVISION", .key = "revision"},
    {"STATUS", .write = write_marks},
    {"IMAGES", .key = "images", .write = column_first_few},
    {"CHANGE-CAUSE", .key = "change_cause"},
    {0},
};

static const struct column revision_fields[] = {
    {"Revision", .key = "revision"},
    {"Status", .write = write_marks},
    {"Change cause", .key = "change_cause"},
    {0},
};

static void write_revision(struct cor_buf *out, const json_t *revision, const char *format)
{
    if (!cor_str_equal(format, "text")) {
        write_structured(out, revision, format);
        return;
    }
    json_auto_t *body = cor_object_new();
    cor_set(body, cor_get(revision, "spec"), "spec");
    table_write_fields(out, revision_fields, revision);
    write_structured(out, body, "yaml");
}

static void write_history(struct cor_buf *out, const json_t *history, const char *format)
{
    json_auto_t *list = cor_object_new();
    cor_set(list, history, "items");
    if (!cor_str_equal(format, "text"))
        write_structured(out, list, format);
    else if (cor_len(history) > 0)
        table_write(out, (struct table){.columns = revision_columns}, history);
    else
        cor_remark("No rollout history found.");
}

enum cor_exit verb_history(struct subject *subject, const struct verb_options *options)
{
    json_auto_t *history = subject->kind->history_new(subject->view, subject->object);
    cor_each_edit (revision, history)
        prepare_to_show(revision);

    cor_auto_buf text = {0};
    if (options->revision) {
        struct cor_error err;
        const json_t *revision = find_revision(history, options->revision, &err);
        if (!revision)
            return cor_complain(err.message);
        write_revision(&text, revision, options->format);
    } else {
        write_history(&text, history, options->format);
    }
    fputs(cor_buf_str(&text), stdout);
    return COR_EXIT_OK;
}

/* Going back. */

/* The last good one if `prefers_good`. Otherwise the newest that the spec differs from. */
static const json_t *default_revision(const json_t *history, bool prefers_good,
                                      struct cor_error *err)
{
    const json_t *previous = NULL;
    cor_each (revision, history) {
        if (prefers_good && is_marked(revision, "last_good"))
            return revision;
        if (!is_marked(revision, "current"))
            previous = revision;
    }
    if (!previous)
        cor_fail(err, COR_E_NOT_FOUND, "the history has no earlier revision to go back to");
    return previous;
}

static json_t *operation_new(const char *op, const char *path, const json_t *value)
{
    json_t *operation = cor_object_new();
    cor_set_str(operation, op, "op");
    cor_set_str(operation, path, "path");
    cor_set(operation, value, "value");
    return operation;
}

/*
 * The precondition is the generation. The resource version would not do, because a rollout keeps
 * changing the status.
 */
static bool replace_spec(const struct subject *subject, const json_t *spec, struct cor_error *err)
{
    const json_t *metadata = cor_get(subject->object, "metadata");
    json_auto_t *patch = cor_array_new();
    cor_push(patch, operation_new("test", "/metadata/uid", cor_get(metadata, "uid")));
    cor_push(patch, operation_new("test", "/metadata/generation", cor_get(metadata, "generation")));
    cor_push(patch, operation_new("add", "/spec", spec));
    if (api_patch_object(subject->api, subject->object_watch.kind, subject->object, patch, err))
        return true;

    /* A server does not say which test has failed. */
    if (err->code == COR_E_REJECTED)
        cor_fail(err, err->code, "%s; if somebody has just edited it, look at it and try again",
                 err->message);
    return false;
}

static void print_changes(const json_t *object, const json_t *spec)
{
    json_auto_t *before = cor_object_new();
    json_auto_t *after = cor_object_new();
    cor_set(before, cor_get(object, "spec"), "spec");
    cor_set(after, spec, "spec");
    cor_mask_secrets(before, after);

    json_auto_t *changes = cor_changes_new(before, after);
    cor_auto_buf text = {0};
    struct cor_display display = {&text, cor_wants_colour()};
    cor_display_changes(display, changes);
    fputs(cor_buf_str(&text), stdout);
}

/*
 * A Deployable's revision omits `dependencies` if there were none. Going back to it must then
 * remove the present ones.
 */
json_t *spec_with_new(const json_t *object, const json_t *revision)
{
    json_t *spec = cor_copy(cor_get(object, "spec")) ?: cor_object_new();
    if (cor_has(revision, "spec", "hybridtemplates"))
        cor_unset(spec, "dependencies");
    cor_set_all(spec, cor_get(revision, "spec"));
    return spec;
}

enum cor_exit verb_undo(struct subject *subject, const struct verb_options *options)
{
    struct cor_error err;
    json_auto_t *history = subject->kind->history_new(subject->view, subject->object);
    json_auto_t *good_spec = subject->kind->good_spec_new(subject->view, subject->object);
    const json_t *revision = options->revision ? find_revision(history, options->revision, &err)
                                               : default_revision(history, good_spec != NULL, &err);
    if (!revision)
        return cor_complain(err.message);

    /*
     * A revision of a v1alpha1 set does not record its pools, but the last good version does. So
     * there may be something to undo even if the last good revision is the current one.
     */
    bool is_good = good_spec && is_marked(revision, "last_good");
    if (!is_good && is_marked(revision, "current"))
        return subject_report(subject, "skipped rollback (it already has revision %" PRId64 ")",
                              number_of(revision));

    json_auto_t *spec = is_good ? cor_take(&good_spec) : spec_with_new(subject->object, revision);
    if (options->is_dry_run)
        print_changes(subject->object, spec);
    else if (!replace_spec(subject, spec, &err))
        return cor_complain(err.message);
    return subject_report(subject, "rolled back to revision %" PRId64 "%s%s", number_of(revision),
                          is_good ? ", the last good version" : "",
                          options->is_dry_run ? " (dry run)" : "");
}
