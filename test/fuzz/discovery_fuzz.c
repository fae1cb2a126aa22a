/*
 * The input as each kind of discovery document. A kind that is wrongly lost or found decides what a
 * controller watches, and a document that is refused must leave the last one in force.
 */
#include "client/catalog.h"
#include "support/target.h"

#include <string.h>

static const char groups[] =
    "{\"kind\":\"APIGroupList\",\"groups\":[{\"name\":\"apps\",\"versions\":[{\"version\":\"v1\"}]}"
    "]}";

static const char resources[] =
    "{\"kind\":\"APIResourceList\",\"resources\":["
    "{\"name\":\"deployments\",\"kind\":\"Deployment\",\"namespaced\":true,\"verbs\":[\"list\"]},"
    "{\"name\":\"deployments/status\",\"kind\":\"Deployment\",\"namespaced\":true}]}";

static const char aggregated[] =
    "{\"kind\":\"APIGroupDiscoveryList\",\"items\":[{\"metadata\":{\"name\":\"apps\"},"
    "\"versions\":[{\"version\":\"v1\",\"freshness\":\"Current\",\"resources\":[{\"resource\":"
    "\"deployments\",\"responseKind\":{\"kind\":\"Deployment\"},\"scope\":\"Namespaced\","
    "\"verbs\":[\"list\"],\"subresources\":[{\"subresource\":\"status\"}]}]}]}]}";

#define auto_catalog __attribute__((cleanup(cor_catalog_release))) struct cor_catalog

/* Loads the API apps/v1 with its Deployments, and returns it. */
static struct cor_api *load_apps(struct cor_catalog *catalog)
{
    cor_catalog_load(catalog, cor_span_of(groups, strlen(groups)), NULL);
    struct cor_api *apps = cor_map_get(&catalog->apis, "/apis/apps/v1");
    apps->is_wanted = true;
    cor_api_load(apps, cor_span_of(resources, strlen(resources)), NULL);
    return apps;
}

static void require_unchanged(const struct cor_catalog *catalog)
{
    const struct cor_api *apps = cor_map_get(&catalog->apis, "/apis/apps/v1");
    struct cor_resource found;
    require(catalog->apis.len == 1 && apps &&
                cor_api_find(apps, (struct cor_kind_query){.kind = "Deployment"}, &found) &&
                found.is_namespaced && found.has_status,
            "a document that was refused has changed what is served");
}

/* An entry with a usable plural makes its kind known, and the plural that is found leads back. */
static void check_entry(const struct cor_api *api, const char *kind, const char *plural)
{
    struct cor_resource found;
    if (!kind || !plural || strlen(plural) >= sizeof found.plural || strchr(plural, '/'))
        return;
    require(cor_api_find(api, (struct cor_kind_query){.kind = kind}, &found), "'%s' is lost", kind);
    require(!strchr(found.plural, '/'), "'%s' is a subresource", found.plural);

    struct cor_resource again;
    require(cor_api_find(api, (struct cor_kind_query){.plural = found.plural}, &again),
            "'%s' is lost", found.plural);
}

static void check_resource_list(struct cor_span input, const json_t *document)
{
    auto_catalog catalog = {0};
    struct cor_api *api = load_apps(&catalog);
    const json_t *entries = cor_get_array(document, "resources");
    if (!cor_api_load(api, input, NULL)) {
        require(!entries, "a list of resources is refused");
        require_unchanged(&catalog);
        return;
    }
    require(!entries || api->kinds.len <= cor_len(entries), "it has kinds that are not listed");
    cor_each (entry, entries)
        check_entry(api, cor_get_str(entry, "kind"), cor_get_str(entry, "name"));
}

/* A later entry for the same API replaces an earlier one, so only the last is sure to count. */
static void check_last_api(const struct cor_catalog *catalog, const json_t *items)
{
    const json_t *item = cor_at(items, cor_len(items) - 1);
    const json_t *versions = cor_get_array(item, "versions");
    const json_t *version = cor_at(versions, cor_len(versions) - 1);
    if (!cor_is(item, "apps", "metadata", "name") || !cor_is(version, "v1", "version"))
        return;

    const struct cor_api *api = cor_map_get(&catalog->apis, "/apis/apps/v1");
    require(api, "the API is lost");
    require(!api->is_known || !cor_is(version, "Stale", "freshness"),
            "a stale API counts as known");
    cor_each (entry, cor_get_array(version, "resources"))
        check_entry(api, cor_get_str(entry, "responseKind", "kind"),
                    cor_get_str(entry, "resource"));
}

static void check_root(struct cor_span input, const json_t *document)
{
    auto_catalog catalog = {0};
    load_apps(&catalog);
    if (!cor_catalog_load(&catalog, input, NULL))
        require_unchanged(&catalog);
    else if (catalog.is_aggregated)
        check_last_api(&catalog, cor_get_array(document, "items"));
}

static void check(struct cor_span input)
{
    json_auto_t *document = strict_json_new(input);
    check_resource_list(cor_span_of(input.data, input.len), document);
    check_root(cor_span_of(input.data, input.len), document);
}

static void add_seeds(json_t *seeds)
{
    const char *const *texts = COR_STRINGS(groups, resources, aggregated,
                                           "{\"kind\":\"APIVersions\",\"versions\":[\"v1\"]}");
    for (; *texts; texts++)
        cor_push(seeds, json_loads(*texts, 0, NULL));
    cor_push(seeds, cor_str_new("{\"kind\":\"APIGroupList\",\"groups\":[{\"versions\":[{"));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 60};
