#include "controller/event_handler.h"

#include "base/log.h"
#include "controller/dependencies.h"
#include "controller/owner_labels.h"
#include "controller/view.h"
#include "object/object.h"

#include <stdlib.h>
#include <string.h>

static const struct cor_source *primary_of(const struct cor_wakeups *wakeups)
{
    return cor_primary_source(&wakeups->context->sources);
}

/* A reconcile that is under way may have made the change itself, so it decides what follows. */
static void wake_key(struct cor_wakeups *wakeups, const char *key)
{
    struct cor_reconcile *run = cor_map_get(wakeups->active_reconciles, key);
    if (run)
        cor_reconcile_note_change(run, wakeups->changed);
    else
        cor_workqueue_add(wakeups->queue, key);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(a, b);
}

void cor_wake_keys(struct cor_wakeups *wakeups, struct cor_vec *keys)
{
    cor_vec_sort(keys, compare_keys);
    cor_vec_each (const char, key, keys)
        wake_key(wakeups, key);
}

void cor_wake(struct cor_wakeups *wakeups, struct cor_key key)
{
    /* Keys come from labels and annotations, where anything can stand. */
    if (!*key.name || strchr(key.name, '/') || strchr(key.ns, '/'))
        return;
    cor_auto_free char *text = cor_key_text_new(key);
    wake_key(wakeups, text);
}

/* A map function that breaks the declaration gets empty answers, and would miss keys unnoticed. */
static void report_fault(struct cor_wakeups *wakeups, const json_t *object, const char *key,
                         const char *fault)
{
    cor_log_error("a map function is faulty; changes may be missed", "controller",
                  wakeups->context->controller->name, "kind", cor_kind_name(object), "object", key,
                  "error", fault);
    wakeups->fault = cor_format("%s '%s': cannot map it: %s", cor_kind_name(object), key, fault);
}

static void map(struct cor_wakeups *wakeups, const struct cor_source *source,
                const struct cor_entry *entry, cor_map_fn *map_object)
{
    if (!map_object)
        return;
    const struct cor_controller_context *context = wakeups->context;
    json_auto_t *object = cor_source_object_new(source, entry);
    cor_auto(cor_view) view = cor_context_view_new(context);
    cor_view_check_fields(view, context->controller->name);
    cor_view_track(view, source, object);
    map_object(view, object, wakeups);
    if (cor_view_first_fault(view) && !wakeups->fault)
        report_fault(wakeups, object, cor_entry_key(entry), cor_view_first_fault(view));
}

/* Only the group is compared, because a reference keeps the version that it was written with. */
static bool refers_to(struct cor_span reference, const struct cor_kind *kind)
{
    if (!cor_span_is(cor_span_get(reference, "kind"), kind->name))
        return false;
    cor_auto_free char *group = cor_span_str_new(cor_span_get(reference, "apiVersion"));
    return group && strcmp(cor_key_split(group).ns, kind->group) == 0;
}

static void wake_owner(struct cor_wakeups *wakeups, const struct cor_entry *entry)
{
    cor_auto_buf room = {0};
    struct cor_span reference = cor_entry_controller(entry, &room);
    const struct cor_kind *kind = primary_of(wakeups)->watch->kind;
    if (!refers_to(reference, kind))
        return;
    cor_auto_free char *key = cor_str_copy(cor_entry_key(entry));
    cor_auto_free char *name = cor_span_str_new(cor_span_get(reference, "name"));
    cor_wake(wakeups,
             (struct cor_key){kind->is_cluster_scoped ? "" : cor_key_split(key).ns, name ?: ""});
}

static void wake_annotated_owner(struct cor_wakeups *wakeups, const struct cor_source *source,
                                 const char *annotation)
{
    const char *key = cor_owner_key_in(source, annotation);
    if (key)
        wake_key(wakeups, key);
}

static void wake_owner_by_label(struct cor_wakeups *wakeups, const struct cor_source *source,
                                const struct cor_entry *entry)
{
    cor_auto_buf room = {0};
    struct cor_span annotations = cor_entry_metadata(entry, "annotations", &room);
    cor_auto_free char *owner = cor_span_str_new(cor_span_get(annotations, COR_OWNER_ANNOTATION));
    wake_annotated_owner(wakeups, source, owner);
}

struct naming {
    struct cor_wakeups *wakeups;
    const struct cor_entry *entry;
};

static void wake_named(void *arg, const char *name)
{
    const struct naming *naming = arg;
    cor_auto_free char *key = cor_sibling_key_new(cor_entry_key(naming->entry), name);
    if (cor_shared_informer_get(primary_of(naming->wakeups)->informer, key))
        wake_key(naming->wakeups, key);
}

static void wake_as_declared(struct cor_wakeups *wakeups, const struct cor_source *source,
                             const struct cor_entry *entry)
{
    cor_auto_buf room = {0};
    map(wakeups, source, entry, source->watch->map);
    if (source->watch->names_primary)
        cor_field_visit(source->watch->names_primary, cor_entry_text(entry, &room), wake_named,
                        &(struct naming){wakeups, entry});
    if (source->watch->is_owned)
        wake_owner(wakeups, entry);
    if (source->watch->is_owned_by_label)
        wake_owner_by_label(wakeups, source, entry);
}

void cor_wake_for_change(struct cor_wakeups *wakeups, const struct cor_source *source,
                         const struct cor_entry *before, const struct cor_entry *after)
{
    if (cor_source_sees_no_change(source, before, after) && !source->watch->wakes_on_any_write)
        return;

    wakeups->changed = after;
    if (source == primary_of(wakeups)) {
        wake_key(wakeups, cor_entry_key(after ?: before));
        cor_dependencies_note(wakeups->context->sources.dependencies, before, after);
    }
    if (before)
        wake_as_declared(wakeups, source, before);
    if (after)
        wake_as_declared(wakeups, source, after);

    cor_auto_buf room = {0};
    if (after && source->watch->map_orphan && !cor_entry_controller(after, &room).data)
        map(wakeups, source, after, source->watch->map_orphan);

    cor_auto_vec readers = {0};
    cor_read_set_find_readers(wakeups->context->read_set, source, before, after, &readers);
    cor_wake_keys(wakeups, &readers);
    wakeups->changed = NULL;
}

/* A primary object that the declaration names is reconciled even if it does not exist. */
static void wake_only_primary(struct cor_wakeups *wakeups)
{
    const struct cor_source *primary = primary_of(wakeups);
    if (!primary->watch->only)
        return;
    for (const char *const *ns = cor_shared_informer_namespaces(primary->informer); *ns; ns++)
        cor_wake(wakeups, (struct cor_key){*ns, primary->watch->only->name});
}

/* An owner that was deleted while we were not running is known only from its children. */
static void wake_owners_by_label(struct cor_wakeups *wakeups, const struct cor_source *source)
{
    json_auto_t *values = cor_object_new();
    cor_shared_informer_index_values(source->informer, &cor_index_owner, values);
    json_auto_t *owners = cor_sorted_keys_new(cor_get(values, ""));
    cor_each (owner, owners)
        wake_annotated_owner(wakeups, source, cor_as_str(owner));
}

void cor_wake_all(struct cor_wakeups *wakeups)
{
    free(cor_take(&wakeups->fault));
    wake_only_primary(wakeups);
    cor_each_source (source, &wakeups->context->sources) {
        cor_auto_vec entries = {0};
        if (source == primary_of(wakeups) || source->watch->map)
            cor_shared_informer_list(source->informer, &entries);
        cor_vec_each (const struct cor_entry, entry, &entries) {
            if (source == primary_of(wakeups))
                wake_key(wakeups, cor_entry_key(entry));
            map(wakeups, source, entry, source->watch->map);
        }
        if (source->watch->is_owned_by_label)
            wake_owners_by_label(wakeups, source);
    }
}
