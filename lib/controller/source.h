/* A source is one of a controller's watches, joined to the shared informer that serves it. */
#ifndef COR_CONTROLLER_SOURCE_H
#define COR_CONTROLLER_SOURCE_H

#include "cluster/cluster.h"

struct cor_source {
    const struct cor_watch *watch;
    const struct cor_sources *sources; /* those that it is among; NULL if it is dynamic */
    struct cor_cluster *cluster;
    struct cor_shared_informer *informer;
    size_t position;                  /* among the controller's sources, the dynamic ones last */
    struct cor_vec indexes;           /* those that the watch declares or implies */
    struct cor_fields *needed_fields; /* its `fields`, and all that its other members refer to */
    struct cor_fields *listed_fields; /* see cor_source_listed_fields() */
    bool is_isolated; /* the controller must not see what other controllers have the cache keep */
    const char *field_manager; /* as in struct cor_controller */
    bool is_dynamic;           /* see dynamic_sources.h */
    bool is_unneeded;          /* see `is_needed` in struct cor_watch */
    bool is_wanted;            /* it counts among the users of its informer */
    void *owner;
    enum cor_kind_state state; /* when the owner last looked */
};

struct cor_sources {
    struct cor_source *items; /* the primary first, if there is one */
    size_t len;
    struct cor_dynamic_sources *dynamic; /* or NULL */

    struct cor_cluster *cluster;             /* the controller's own */
    const struct cor_vec *clusters;          /* those that a watch can name; or NULL */
    const json_t *settings;                  /* by name; or NULL */
    struct cor_dependencies *dependencies;   /* among primary objects; NULL without a primary */
    const struct cor_sample_table *samples;  /* NULL unless a poll is on */
    bool is_offline;                         /* as in struct cor_manager_options */
    bool lists_every_kind;                   /* likewise */
    bool tracks_reads;                       /* as in struct cor_controller */
    const char *field_manager;               /* likewise */
    const struct cor_controller *controller; /* NULL for a snapshot */
};

/*
 * Subscribes to `primary`, unless that is NULL, and to `watches`. `on_change` gets the source as
 * its argument.
 */
void cor_sources_subscribe(struct cor_sources *sources, struct cor_cluster *cluster,
                           const struct cor_watch *primary, const struct cor_watch *const *watches,
                           cor_change_fn *on_change, void *owner);
void cor_sources_release(struct cor_sources *sources);

/* Releases what one source holds. */
void cor_source_release(struct cor_source *source);

/* Says whether it needs its informer to run. Returns whether that is a change. */
bool cor_source_want(struct cor_source *source, bool is_wanted);

/* Whether the server has forbidden its latest list or watch. */
bool cor_source_is_forbidden(const struct cor_source *source);

/* The cached entry at `key`, or NULL. */
const struct cor_entry *cor_source_get(const struct cor_source *source, struct cor_key key);

/* Whether the controller cannot run unless the source is synced. */
bool cor_source_is_required(const struct cor_source *source);

/* Whether one of the declared sources is in a cluster that is down. */
bool cor_sources_are_down(const struct cor_sources *sources);

/* Whether the cache of one of them is stale: see cor_informer_is_stale(). */
bool cor_sources_are_stale(const struct cor_sources *sources);

/* The sources must have one. */
static inline const struct cor_source *cor_primary_source(const struct cor_sources *sources)
{
    return &sources->items[0];
}

/* The watch's `fields` alone, which are those that a plan may change. */
const struct cor_fields *cor_source_listed_fields(const struct cor_source *source);

/* One of the source's entries as a tree, with the fields that the controller may see. */
json_t *cor_source_object_new(const struct cor_source *source, const struct cor_entry *entry);

/* The same for several, as a list of read-only objects. */
json_t *cor_source_objects_new(const struct cor_source *source, const struct cor_vec *entries);

/* Whether those fields are the same in two entries of one object. False if either is NULL. */
bool cor_source_sees_no_change(const struct cor_source *source, const struct cor_entry *before,
                               const struct cor_entry *after);

/* The source's resource in `api_version`. False if that is no version of its group. */
bool cor_source_resource(const struct cor_source *source, const char *api_version,
                         struct cor_resource *resource, struct cor_error *err);

/* Fails with why the source is not synced. */
bool cor_source_explain(const struct cor_source *source, struct cor_error *err);

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define cor_each_source(source, sources)                                                           \
    for (struct cor_source *source = (sources)->items; source < (sources)->items + (sources)->len; \
         source++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
