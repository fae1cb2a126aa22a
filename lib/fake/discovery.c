/* The fake API server's aggregated discovery documents. */
#include "fake/request.h"

/* The element of `list` that has `name` at `path`, added if need be. */
static json_t *entry_for(json_t *list, struct cor_path path, const char *name)
{
    cor_each_edit (entry, list) {
        if (cor_str_equal(cor_as_str(cor_json_get(entry, path)), name))
            return entry;
    }
    json_t *added = cor_object_new();
    cor_json_put(added, cor_str_new(name), path);
    cor_push(list, added);
    return added;
}

static void add_verbs(json_t *entry, const char *const *verbs)
{
    for (; *verbs; verbs++)
        cor_push(entry, cor_str_new(*verbs), "verbs");
}

static json_t *resource_new(const struct cor_kind *kind)
{
    json_t *resource = cor_object_new();
    cor_set_str(resource, kind->plural, "resource");
    cor_set_str(resource, kind->is_cluster_scoped ? "Cluster" : "Namespaced", "scope");
    cor_set_str(resource, kind->name, "responseKind", "kind");
    add_verbs(resource, COR_STRINGS("create", "delete", "get", "list", "patch", "watch"));
    if (kind->has_status) {
        json_t *subresources = cor_edit_array(resource, "subresources");
        add_verbs(entry_for(subresources, COR_PATH("subresource"), "status"),
                  COR_STRINGS("get", "patch"));
    }
    return resource;
}

static void describe(json_t *groups, const struct cor_kind *kind)
{
    json_t *group =
        entry_for(groups, COR_PATH("metadata", "name"), *kind->group ? kind->group : NULL);
    for (const char *const *name = kind->versions; *name; name++) {
        json_t *version = entry_for(cor_edit_array(group, "versions"), COR_PATH("version"), *name);
        cor_set_str(version, "Current", "freshness");
        cor_push(version, resource_new(kind), "resources");
    }
}

bool cor_fake_discovery(struct cor_fake_request *request)
{
    bool is_core = cor_str_equal(request->http.target, "/api");
    if (!is_core && !cor_str_equal(request->http.target, "/apis"))
        return false;

    json_auto_t *document = cor_object_new();
    cor_set_str(document, "apidiscovery.k8s.io/v2", "apiVersion");
    cor_set_str(document, "APIGroupDiscoveryList", "kind");
    json_t *groups = cor_edit_array(document, "items");
    cor_vec_each (const struct cor_kind, kind, &request->server->kinds) {
        if (is_core == !*kind->group)
            describe(groups, kind);
    }
    cor_fake_respond(request, 200, document);
    return true;
}
