#include "controller/source.h"

#include "object/key_text.h"

#include <coracle/names.h>

#include <stdio.h>
#include <stdlib.h>

void cor_sources_subscribe(struct cor_sources *sources, struct cor_cluster *cluster,
                           const struct cor_watch *primary, const struct cor_watch *const *watches,
                           cor_change_fn *on_change, void *owner)
{
    cor_auto_vec all = {0};
    if (primary)
        cor_vec_push(&all, primary);
    for (; watches && *watches; watches++)
        cor_vec_push(&all, *watches);

    sources->discovery = cor_cluster_discovery(cluster);
    sources->items = cor_alloc(all.len * sizeof *sources->items);
    cor_vec_each (const struct cor_watch, watch, &all) {
        struct cor_source *source = &sources->items[sources->len++];
        *source = (struct cor_source){
            .watch = watch,
            .informer = cor_cluster_feed(cluster, watch),
            .fields = cor_fields_new(watch->fields),
            .owner = owner,
        };
        cor_shared_informer_subscribe(source->informer, watch, on_change, source);
    }
}

void cor_sources_release(struct cor_sources *sources)
{
    cor_each_source (source, sources)
        cor_fields_free(source->fields);
    free(sources->items);
    *sources = (struct cor_sources){0};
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
