/* What the files that implement a view share. */
#ifndef COR_CONTROLLER_VIEW_INTERNAL_H
#define COR_CONTROLLER_VIEW_INTERNAL_H

#include "controller/field_check.h"
#include "controller/view.h"

/* The part of a view that a look-up changes. It is apart, so that the view itself can be const. */
struct cor_view_memo {
    struct cor_buf fault;
    bool awaits_kind;
    json_t *unreadable;      /* a list, or NULL */
    struct cor_vec lent;     /* trees to free with the view */
    struct cor_vec borrowed; /* live reads, whose trees go back with the view */
    struct cor_vec tracked;  /* of struct cor_tracked_object */
    struct cor_map *objects; /* at each source's position, those parsed so far, by key */
    size_t source_count;
};

struct cor_view {
    const struct cor_sources *sources;
    struct cor_live_reads *reads;
    struct cor_lookups *lookups; /* NULL unless they are recorded */
    const struct cor_vec *outcomes;
    int64_t now;
    struct cor_view_memo *memo;
    const struct cor_view *outer;   /* for cor_view_scope_new(): the outermost view */
    const char *checked_controller; /* NULL unless its reads of fields are checked */
};

/* What a scope notes for the runtime, such as a fault, goes here, so that it outlives the scope. */
static inline struct cor_view_memo *cor_view_root_memo(const struct cor_view *view)
{
    return (view->outer ?: view)->memo;
}

/* Adds to the look-ups, if they are recorded. */
void cor_view_record(const struct cor_view *view, struct cor_lookup lookup);

/* As cor_tracked_object_new(); NULL unless the view is checked. */
struct cor_tracked_object *cor_view_tracked_new(const struct cor_view *view,
                                                const struct cor_source *source,
                                                const json_t *object,
                                                const struct cor_fields *visited);

void cor_view_note_if_unreadable(const struct cor_view *view, const json_t *object);

/* The source of `kind`, if it is declared with `access` and synced; else a fault, and NULL. */
const struct cor_source *cor_view_usable_source(const struct cor_view *view,
                                                const struct cor_kind *kind, unsigned access);

/* The cached objects of `source` that the view has parsed so far, by key. */
struct cor_map *cor_view_parsed_objects(const struct cor_view *view,
                                        const struct cor_source *source);

/* The object that has refused a create at `key`, though the cache lacks it; or NULL. */
const json_t *cor_view_name_clash_at(const struct cor_view *view, const struct cor_source *source,
                                     struct cor_key key);

/* Whether it lacks its name, or the namespace that the source's kind needs. */
static inline bool cor_key_is_incomplete(const struct cor_source *source, struct cor_key key)
{
    return !key.name || (!key.ns && cor_shared_informer_resource(source->informer)->is_namespaced);
}

#endif
