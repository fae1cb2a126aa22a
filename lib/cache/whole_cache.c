#include "cache/whole_cache.h"

void cor_whole_cache_release(struct cor_whole_cache *cache)
{
    cor_map_each (struct cor_entry, entry, &cache->entries)
        cor_entry_free(entry);
    cor_map_release(&cache->entries);
    cor_packer_release(&cache->packer);
}

void cor_whole_cache_put(struct cor_whole_cache *cache, struct cor_span object)
{
    cor_auto(cor_fields) everything = cor_fields_new(COR_STRINGS("*", "metadata.managedFields"));
    cor_auto(cor_entry) entry = cor_entry_new(everything, object);
    if (!entry)
        return;
    struct cor_entry *packed = cor_entry_packed_new(&cache->packer, entry, NULL);
    cor_entry_free(cor_map_put(&cache->entries, cor_entry_key(packed), packed));
}

void cor_whole_cache_remove(struct cor_whole_cache *cache, const char *key)
{
    cor_entry_free(cor_map_remove(&cache->entries, key));
}

const struct cor_entry *cor_whole_cache_get(const struct cor_whole_cache *cache, const char *key,
                                            const char *version)
{
    const struct cor_entry *entry = cor_map_get(&cache->entries, key);
    return entry && cor_str_equal(cor_entry_version(entry), version) ? entry : NULL;
}
