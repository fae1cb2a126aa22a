#include "controller/source.h"

#include "cache/fields.h"
#include "controller/admitted.h"
#include "controller/owner_labels.h"
#include "object/object.h"

#include <coracle/names.h>

#include <stdio.h>
#include <stdlib.h>

static void collect_indexes(struct cor_source *source)
{
    const struct cor_watch *watch = source->watch;
    for (const struct cor_index *const *index = watch->indexes; index && *index; index++)
        cor_vec_push(&source->indexes, *index);
    if (watch->is_owned)
        cor_vec_push(&source->indexes, &cor_index_controller);
    if (watch->is_owned_by_label)
        cor_vec_push(&source->indexes, &cor_index_owner);
}

static struct cor_fields *needed_fields_new(const struct cor_source *source, bool is_primary)
{
    const struct cor_watch *watch = source->watch;
    struct cor_fields *fields = cor_fields_new(watch->fields);
    cor_vec_each (const struct cor_index, index, &source->indexes)
        cor_fields_add(fields, index->field);
    for (const char *const *term = watch->only_with; term && *term; term++) {
        cor_auto_free char *path = cor_field_term_path_new(*term);
        cor_fields_add(fields, path);
    }
    cor_fields_add(fields, watch->names_primary);
    if (watch->access & COR_UPDATE)
        cor_fields_add(fields, "metadata.annotations[" COR_ADMITTED_ANNOTATION "]");
    if (watch->is_owned_by_label)
        cor_fields_add(fields, "metadata.annotations[" COR_OWNED_AS_ANNOTATION "]");
    if (is_primary)
        cor_fields_add(fields, "metadata.annotations[" COR_SUSPEND_ANNOTATION "]");
    return fields;
}

static struct cor_cluster *cluster_of(const struct cor_sources *sources,
                                      const struct cor_watch *watch)
{
    if (!watch->cluster || !sources->clusters)
        return sources->cluster;
    cor_vec_each (struct cor_cluster, cluster, sources->clusters) {
        if (cor_str_equal(cluster->name, watch->cluster))
            return cluster;
    }
    return sources->cluster;
}

void cor_sources_subscribe(struct cor_sources *sources, struct cor_cluster *cluster,
                           const struct cor_watch *primary, const struct cor_watch *const *watches,
                           cor_change_fn *on_change, void *owner)
{
    cor_auto_vec all = {0};
    if (primary)
        cor_vec_push(&all, primary);
    for (; watches && *watches; watches++)
        cor_vec_push(&all, *watches);

    sources->cluster = cluster;
    sources->items = cor_alloc(all.len * sizeof *sources->items);
    cor_vec_each (const struct cor_watch, watch, &all) {
        struct cor_source *source = &sources->items[sources->len];
        struct cor_cluster *its_cluster = cluster_of(sources, watch);
        *source = (struct cor_source){
            .watch = watch,
            .sources = sources,
            .cluster = its_cluster,
            .informer = cor_cluster_informer(its_cluster, watch),
            .position = sources->len++,
            .is_isolated = sources->tracks_reads,
            .field_manager = sources->field_manager,
            .is_unneeded = watch->is_needed && !sources->lists_every_kind,
            .owner = owner,
        };
        collect_indexes(source);
        source->needed_fields = needed_fields_new(source, watch == primary);
        cor_shared_informer_subscribe(source->informer, watch, source->needed_fields,
                                      &source->indexes, on_change, source);
    }
}

void cor_source_release(struct cor_source *source)
{
    cor_fields_free(source->listed_fields);
    cor_fields_free(source->needed_fields);
    cor_vec_release(&source->indexes);
}

void cor_sources_release(struct cor_sources *sources)
{
    cor_each_source (source, sources)
        cor_source_release(source);
    free(sources->items);
    *sources = (struct cor_sources){0};
}

/* Made on first use: most sources are never written to, and these would add 0.2 MiB for nothing. */
const struct cor_fields *cor_source_listed_fields(const struct cor_source *source)
{
    if (!source->listed_fields)
        ((struct cor_source *)source)->listed_fields = cor_fields_new(source->watch->fields);
    return source->listed_fields;
}

/* NULL if the controller may see all that the cache holds, or the cache holds no more. */
static const struct cor_fields *visible_fields(const struct cor_source *source)
{
    bool may_hold_more = cor_shared_informer_subscriber_count(source->informer) > 1;
    return source->is_isolated && may_hold_more ? source->needed_fields : NULL;
}

json_t *cor_source_object_new(const struct cor_source *source, const struct cor_entry *entry)
{
    return cor_entry_object_new(entry, visible_fields(source),
                                cor_shared_informer_api_version(source->informer),
                                source->watch->kind->name);
}

json_t *cor_source_objects_new(const struct cor_source *source, const struct cor_vec *entries)
{
    return cor_entry_objects_new(entries, visible_fields(source),
                                 cor_shared_informer_api_version(source->informer),
                                 source->watch->kind->name);
}

bool cor_source_sees_no_change(const struct cor_source *source, const struct cor_entry *before,
                               const struct cor_entry *after)
{
    return before && after && cor_entry_is_alike_within(before, after, visible_fields(source));
}

bool cor_source_want(struct cor_source *source, bool is_wanted)
{
    if (source->is_wanted == is_wanted)
        return false;
    source->is_wanted = is_wanted;
    cor_shared_informer_want(source->informer, is_wanted);
    return true;
}

bool cor_source_is_forbidden(const struct cor_source *source)
{
    const struct cor_error *failure = cor_shared_informer_failure(source->informer);
    return failure && failure->code == COR_E_FORBIDDEN;
}

const struct cor_entry *cor_source_get(const struct cor_source *source, struct cor_key key)
{
    cor_auto_free char *text = cor_key_text_new(key);
    return cor_shared_informer_get(source->informer, text);
}

bool cor_source_is_required(const struct cor_source *source)
{
    return !source->watch->is_optional && !source->is_unneeded;
}

bool cor_sources_are_down(const struct cor_sources *sources)
{
    cor_each_source (source, sources) {
        if (source->cluster->is_down)
            return true;
    }
    return false;
}

bool cor_sources_are_stale(const struct cor_sources *sources)
{
    cor_each_source (source, sources) {
        if (cor_shared_informer_is_stale(source->informer))
            return true;
    }
    return false;
}

bool cor_source_resource(const struct cor_source *source, const char *api_version,
                         struct cor_resource *resource, struct cor_error *err)
{
    cor_auto_free char *group = cor_api_group_new(api_version);
    const char *version = cor_api_version_in_group(api_version);
    *resource = *cor_shared_informer_resource(source->informer);
    if (!cor_str_equal(group, resource->group) || !cor_is_dns_label(version))
        return cor_fail(err, COR_E_INVALID, "'%s' is not an apiVersion of %s", api_version,
                        source->watch->kind->name);
    snprintf(resource->version, sizeof resource->version, "%s", version);
    return true;
}

bool cor_source_explain(const struct cor_source *source, struct cor_error *err)
{
    const char *plural = source->watch->kind->plural;
    const struct cor_error *failure = cor_shared_informer_failure(source->informer);
    if (failure)
        return cor_fail(err, failure->code, "cannot list %s: %s", plural, failure->message);
    if (cor_shared_informer_served(source->informer) == COR_SERVED_NO)
        return cor_fail(err, COR_E_NOT_FOUND, "the server does not serve %s", plural);
    return cor_fail(err, COR_E_UNAVAILABLE, "cannot list %s: their API does not answer", plural);
}
