#include "runtime/source.h"

#include <stdlib.h>

void cor_sources_subscribe(struct cor_sources *sources, struct cor_cache *cache,
                           const struct cor_watch *primary, const struct cor_watch *const *watches,
                           cor_change_fn *on_change, void *owner)
{
    cor_auto_vec all = {0};
    if (primary)
        cor_vec_push(&all, primary);
    for (; watches && *watches; watches++)
        cor_vec_push(&all, *watches);

    sources->items = cor_alloc(all.len * sizeof *sources->items);
    cor_vec_each (const struct cor_watch, watch, &all) {
        struct cor_source *source = &sources->items[sources->len++];
        *source = (struct cor_source){
            .watch = watch,
            .feed = cor_cache_feed(cache, watch->kind, watch->selector),
            .fields = cor_fields_new(watch->fields),
            .owner = owner,
        };
        cor_feed_subscribe(source->feed, watch, on_change, source);
    }
}

void cor_sources_release(struct cor_sources *sources)
{
    cor_each_source (source, sources)
        cor_fields_free(source->fields);
    free(sources->items);
    *sources = (struct cor_sources){0};
}
