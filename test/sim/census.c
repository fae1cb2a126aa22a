#include "census.h"

#include "manifests.h"
#include "nodes.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/hybrid.h"

const json_t *template_of(const json_t *hdpl)
{
    return cor_get(cor_at(cor_get(hdpl, "spec", "hybridtemplates"), 0), "template");
}

/* These are the parts that the stories edit. */
bool is_same_version(const json_t *a, const json_t *b)
{
    return cor_str_equal(cor_name(a), cor_name(b)) &&
           cor_equal(cor_get(a, "data"), cor_get(b, "data")) &&
           cor_equal(cor_get(a, "spec", "replicas"), cor_get(b, "spec", "replicas")) &&
           cor_equal(cor_get(a, "spec", "template"), cor_get(b, "spec", "template"));
}

bool is_member(const json_t *application, const json_t *hdpl)
{
    const json_t *demands = cor_get(application, "spec", "selector", "matchLabels");
    cor_each_member (key, value, demands) {
        if (!cor_is(value, cor_label(hdpl, key)))
            return false;
    }
    return demands && cor_str_equal(cor_namespace(application), cor_namespace(hdpl));
}

/* `marked` is an object on the hub, or a wrapper. The copy of a dependency does not count. */
static const char *marked_host(const json_t *marked)
{
    if (cor_is_deleting(marked) || cor_annotation(marked, HYB_DEPENDENCY_FROM))
        return NULL;
    return cor_annotation(marked, HYB_HOSTING);
}

static const char *host_of(const struct site *site, const json_t *object)
{
    if (!site->cluster)
        return marked_host(object);
    cor_each_member (name, owns, cor_get(object, NOTES, "wrappers")) {
        const char *host = marked_host(site_wrapper(site, name));
        if (host && *cor_namespace(object))
            return host;
    }
    return NULL;
}

static void count(json_t *entry, const struct site *site, const json_t *object)
{
    if (is_running(site, object))
        cor_set_bool(entry, true, "running", site->name);
    if (is_healthy(site, object))
        cor_list_add(cor_edit_array(entry, "healthy", site->name), object);
    cor_list_add(cor_edit_array(entry, "all", site->name), object);

    if (!cor_has(entry, "copies", site->name) ||
        is_same_version(template_of(cor_get(entry, "hdpl")), object))
        json_object_set(cor_edit_object(entry, "copies"), site->name, (json_t *)object);
}

bool is_healthy_in(const json_t *entry, const char *site, const json_t *template)
{
    cor_each (object, cor_get(entry, "healthy", site)) {
        if (is_same_version(template, object))
            return true;
    }
    return false;
}

json_t *census_new(struct fleet *fleet)
{
    json_t *census = cor_object_new();
    struct site *site = fleet_site(fleet, HUB);
    json_auto_t *hdpls = cor_storage_list_new(site->ledger, &kind_hybrid_deployable);
    cor_each (hdpl, hdpls) {
        cor_auto_free char *key = hyb_key_new(hdpl);
        json_object_set(cor_edit_object(census, key), "hdpl", (json_t *)hdpl);
    }

    for (size_t i = 0; (site = fleet_site_at(fleet, i)); i++) {
        cor_each (object, site_objects(site)) {
            const char *host = host_of(site, object);
            if (cor_has(census, host))
                count(cor_edit(census, host), site, object);
        }
    }
    return census;
}
