#include "controller/event_handler.h"

#include "cache/fields.h"
#include "controller/reconcile.h"
#include "controller/view.h"
#include "object/key_text.h"

#include <string.h>

void cor_wake_key(struct cor_wakeups *wakeups, const char *key)
{
    struct cor_reconcile *run = cor_map_get(wakeups->running, key);
    if (run)
        cor_reconcile_hear(run, wakeups->changed);
    else
        cor_workqueue_add(wakeups->queue, key);
}

void cor_wake(struct cor_wakeups *wakeups, struct cor_key key)
{
    /* Keys come from labels and annotations, where anything can stand. */
    if (!*key.name || strchr(key.name, '/') || strchr(key.ns, '/'))
        return;
    cor_auto_free char *text = cor_key_text_new(key);
    cor_wake_key(wakeups, text);
}

static void map(struct cor_wakeups *wakeups, const struct cor_source *source,
                const struct cor_entry *entry, cor_map_fn *map_object)
{
    if (!map_object)
        return;
    json_auto_t *object = cor_source_object_new(source, entry);
    cor_auto(cor_view) view = cor_view_new(wakeups->sources, NULL, wakeups->now);
    map_object(view, object, wakeups);
}

/* The version is not compared: a reference keeps the one that it was written with. */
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
    const struct cor_kind *kind = cor_primary_source(wakeups->sources)->watch->kind;
    if (!refers_to(reference, kind))
        return;
    cor_auto_free char *key = cor_str_copy(cor_entry_key(entry));
    cor_auto_free char *name = cor_span_str_new(cor_span_get(reference, "name"));
    cor_wake(wakeups,
             (struct cor_key){kind->is_cluster_scoped ? "" : cor_key_split(key).ns, name ?: ""});
}

struct naming {
    struct cor_wakeups *wakeups;
    const struct cor_entry *entry;
};

static void wake_named(void *arg, const char *name)
{
    const struct naming *naming = arg;
    cor_auto_free char *key = cor_sibling_key_new(cor_entry_key(naming->entry), name);
    if (cor_shared_informer_get(cor_primary_source(naming->wakeups->sources)->informer, key))
        cor_wake_key(naming->wakeups, key);
}

static void wake_for_form(struct cor_wakeups *wakeups, const struct cor_source *source,
                          const struct cor_entry *entry)
{
    cor_auto_buf room = {0};
    map(wakeups, source, entry, source->watch->map);
    if (source->watch->names_primary)
        cor_field_visit(source->watch->names_primary, cor_entry_text(entry, &room), wake_named,
                        &(struct naming){wakeups, entry});
    if (source->watch->is_owned)
        wake_owner(wakeups, entry);
}

void cor_wake_for(struct cor_wakeups *wakeups, const struct cor_source *source,
                  const struct cor_entry *before, const struct cor_entry *after)
{
    if (before)
        wake_for_form(wakeups, source, before);
    if (after)
        wake_for_form(wakeups, source, after);

    cor_auto_buf room = {0};
    if (after && source->watch->map_orphan && !cor_entry_controller(after, &room).data)
        map(wakeups, source, after, source->watch->map_orphan);
}

void cor_wake_all(struct cor_wakeups *wakeups)
{
    cor_each_source (source, wakeups->sources) {
        bool is_primary = source == cor_primary_source(wakeups->sources);
        cor_auto_vec entries = {0};
        if (is_primary || source->watch->map)
            cor_shared_informer_list(source->informer, &entries);
        cor_vec_each (const struct cor_entry, entry, &entries) {
            if (is_primary)
                cor_workqueue_add(wakeups->queue, cor_entry_key(entry));
            else
                map(wakeups, source, entry, source->watch->map);
        }
    }
}
