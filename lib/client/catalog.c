#include "client/catalog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct kind {
    char plural[sizeof((struct cor_resource){0}).plural];
    bool is_namespaced;
    bool has_status;
    char name[];
};

#define fits(text, member) ((text) && strlen(text) < sizeof((struct cor_resource){0}).member)

static void kinds_release(struct cor_map *kinds)
{
    cor_map_each (struct kind, kind, kinds)
        free(kind);
    cor_map_release(kinds);
}

static void api_free(struct cor_api *api)
{
    if (!api)
        return;
    kinds_release(&api->kinds);
    free(api->path);
    free(api->group);
    free(api->version);
    free(api);
}

void cor_catalog_release(struct cor_catalog *catalog)
{
    cor_map_each (struct cor_api, api, &catalog->apis)
        api_free(api);
    cor_map_release(&catalog->apis);
    *catalog = (struct cor_catalog){0};
}

/*
 * Returns the new kind, or NULL if it is left out. Two resources may have one kind, and then the
 * one that can be listed wins.
 */
static struct kind *add_kind(struct cor_map *kinds, struct cor_span entry,
                             struct cor_span name_text, const char *plural_member)
{
    cor_auto_free char *name = cor_span_str_new(name_text);
    cor_auto_free char *plural = cor_span_str_new(cor_span_get(entry, plural_member));
    if (!name || !fits(plural, plural) || strchr(plural, '/'))
        return NULL;

    struct kind *kind = cor_map_get(kinds, name);
    if (kind && !cor_span_holds(cor_span_get(entry, "verbs"), NULL, "list"))
        return NULL;
    kind = kind ?: cor_map_add(kinds, name, struct kind, name);
    snprintf(kind->plural, sizeof kind->plural, "%s", plural);
    return kind;
}

/* NULL for a name that no API can have. */
static struct cor_api *add_api(struct cor_catalog *catalog, struct cor_span group,
                               struct cor_span version)
{
    struct cor_api *api = cor_alloc(sizeof *api);
    api->group = cor_span_str_new(group) ?: cor_str_copy("");
    api->version = cor_span_str_new(version);
    if (!fits(api->group, group) || !fits(api->version, version)) {
        api_free(api);
        return NULL;
    }
    struct cor_buf path = {0};
    cor_api_path(&path, api->group, api->version);
    api->path = cor_buf_take(&path);
    api->rank = catalog->apis.len;
    api_free(cor_map_put(&catalog->apis, api->path, api));
    return api;
}

static void read_aggregated_api(struct cor_api *api, struct cor_span version)
{
    struct cor_walk item = cor_walk_of(cor_span_get(version, "resources"));
    while (cor_walk_next(&item)) {
        struct cor_span response_kind = cor_span_get(item.value, "responseKind");
        struct kind *kind =
            add_kind(&api->kinds, item.value, cor_span_get(response_kind, "kind"), "resource");
        if (!kind)
            continue;
        kind->is_namespaced = cor_span_is(cor_span_get(item.value, "scope"), "Namespaced");
        kind->has_status =
            cor_span_holds(cor_span_get(item.value, "subresources"), "subresource", "status");
    }
    api->is_known = !item.is_malformed && !cor_span_is(cor_span_get(version, "freshness"), "Stale");
}

/* Both forms of discovery list groups with their versions. Returns whether the lists were whole. */
static bool read_groups(struct cor_catalog *catalog, struct cor_span groups)
{
    struct cor_walk group = cor_walk_of(groups);
    while (cor_walk_next(&group)) {
        struct cor_span named =
            catalog->is_aggregated ? cor_span_get(group.value, "metadata") : group.value;
        struct cor_span name = cor_span_get(named, "name");
        struct cor_walk version = cor_walk_of(cor_span_get(group.value, "versions"));
        while (cor_walk_next(&version)) {
            struct cor_api *api = add_api(catalog, name, cor_span_get(version.value, "version"));
            if (api && catalog->is_aggregated)
                read_aggregated_api(api, version.value);
        }
        if (version.is_malformed)
            return false;
    }
    return groups.data && !group.is_malformed;
}

static bool read_core_versions(struct cor_catalog *catalog, struct cor_span versions)
{
    struct cor_walk version = cor_walk_of(versions);
    while (cor_walk_next(&version))
        add_api(catalog, (struct cor_span){0}, version.value);
    return versions.data && !version.is_malformed;
}

static bool read_root(struct cor_catalog *catalog, struct cor_span document)
{
    struct cor_span kind = cor_span_get(document, "kind");
    catalog->is_aggregated = cor_span_is(kind, "APIGroupDiscoveryList");
    if (catalog->is_aggregated)
        return read_groups(catalog, cor_span_get(document, "items"));
    if (cor_span_is(kind, "APIGroupList"))
        return read_groups(catalog, cor_span_get(document, "groups"));
    return cor_span_is(kind, "APIVersions") &&
           read_core_versions(catalog, cor_span_get(document, "versions"));
}

/*
 * Without aggregated discovery, each API's kinds come in a later request. Until then we keep the
 * old ones.
 */
static void inherit(struct cor_catalog *fresh, const struct cor_catalog *old)
{
    cor_map_each (struct cor_api, api, &fresh->apis) {
        struct cor_api *before = cor_map_get(&old->apis, api->path);
        if (!before || !before->is_wanted)
            continue;
        api->is_wanted = true;
        if (!fresh->is_aggregated) {
            api->is_known = before->is_known;
            api->kinds = before->kinds;
            before->kinds = (struct cor_map){0};
        }
    }
}

static bool refuse_document(struct cor_error *err)
{
    return cor_fail(err, COR_E_UNAVAILABLE, "the reply is not a Kubernetes discovery document");
}

bool cor_catalog_load(struct cor_catalog *catalog, struct cor_span document, struct cor_error *err)
{
    struct cor_catalog fresh = {.is_loaded = true};
    if (!read_root(&fresh, document)) {
        cor_catalog_release(&fresh);
        return refuse_document(err);
    }
    inherit(&fresh, catalog);
    cor_catalog_release(catalog);
    *catalog = fresh;
    return true;
}

/* In an APIResourceList a subresource is an entry of its own, named "deployments/status". */
static void mark_statuses(const struct cor_map *kinds, struct cor_span resources)
{
    for (struct cor_walk item = cor_walk_of(resources); cor_walk_next(&item);) {
        cor_auto_free char *name = cor_span_str_new(cor_span_get(item.value, "kind"));
        struct kind *kind = name ? cor_map_get(kinds, name) : NULL;
        if (!kind)
            continue;
        cor_auto_free char *status = cor_format("%s/status", kind->plural);
        kind->has_status |= cor_span_is(cor_span_get(item.value, "name"), status);
    }
}

bool cor_api_load(struct cor_api *api, struct cor_span document, struct cor_error *err)
{
    struct cor_map kinds = {0};
    struct cor_span resources = cor_span_get(document, "resources");
    struct cor_walk item = cor_walk_of(resources);
    while (cor_walk_next(&item)) {
        struct kind *kind = add_kind(&kinds, item.value, cor_span_get(item.value, "kind"), "name");
        if (kind)
            kind->is_namespaced = cor_span_is_true(cor_span_get(item.value, "namespaced"));
    }
    if (!resources.data || item.is_malformed) {
        kinds_release(&kinds);
        return refuse_document(err);
    }
    mark_statuses(&kinds, resources);
    kinds_release(&api->kinds);
    api->kinds = kinds;
    api->is_known = true;
    return true;
}

static const struct kind *kind_with_plural(const struct cor_api *api, const char *plural)
{
    cor_map_each (const struct kind, kind, &api->kinds) {
        if (cor_str_equal(kind->plural, plural))
            return kind;
    }
    return NULL;
}

const char *cor_api_find(const struct cor_api *api, struct cor_kind_query query,
                         struct cor_resource *resource)
{
    const struct kind *found =
        query.kind ? cor_map_get(&api->kinds, query.kind) : kind_with_plural(api, query.plural);
    if (!found)
        return NULL;
    *resource = (struct cor_resource){
        .is_namespaced = found->is_namespaced,
        .has_status = found->has_status,
    };
    snprintf(resource->group, sizeof resource->group, "%s", api->group);
    snprintf(resource->version, sizeof resource->version, "%s", api->version);
    snprintf(resource->plural, sizeof resource->plural, "%s", found->plural);
    return found->name;
}
