#include "site.h"

#include "builtin/kinds.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/hybrid.h"

static const char *const trouble_names[] = {
    [NO_TROUBLE] = "",       [OFFLINE] = "offline", [SILENT] = "silent",
    [REFUSING] = "refusing", [DOWN] = "down",       [DISKLESS] = "diskless",
};

static const struct cor_kind *const deployed_kinds[] = {
    &cor_kind_config_map, &kind_deployment, &cor_kind_job, &cor_kind_persistent_volume_claim,
    &cor_kind_service,
};

void site_init_hub(struct site *site, struct cor_storage *hub)
{
    *site = (struct site){.name = HUB, .ledger = hub, .hub = hub};
}

static void count_removal(void *arg, const struct cor_revision *revision)
{
    struct site *site = arg;
    site->removals += !revision->after;
}

void site_init_cluster(struct site *site, struct cor_storage *hub, struct cor_loop *loop,
                       const json_t *cluster)
{
    *site = (struct site){
        .name = hyb_cluster_namespace(cluster),
        .ledger = cor_storage_new(loop, 0, count_removal, site),
        .hub = hub,
        .loop = loop,
        .cluster = cluster,
        .reported = cor_object_new(),
    };
}

void site_release(struct site *site)
{
    if (site->cluster)
        cor_storage_free(site->ledger);
    json_decref(site->reported);
    json_decref(site->objects);
}

struct cor_timestamp site_now(const struct site *site)
{
    return cor_timestamp(cor_loop_unix_seconds(site->loop));
}

static const json_t *stored_in(const struct cor_storage *ledger, const json_t *object)
{
    cor_auto_free char *group = hyb_group_new(object);
    struct cor_kind kind = {.group = group, .name = cor_kind_name(object)};
    return cor_storage_get(ledger, &kind, cor_key_of(object));
}

const json_t *site_registration(const struct site *site)
{
    return site->cluster ? stored_in(site->hub, site->cluster) : NULL;
}

void site_read_trouble(struct site *site)
{
    const char *name = cor_annotation(site_registration(site), TROUBLE) ?: "";
    for (size_t i = 0; i < COR_COUNT(trouble_names); i++) {
        if (cor_str_equal(name, trouble_names[i]))
            site->trouble = (enum trouble)i;
    }
}

static json_t *deployed_on_hub_new(const struct cor_storage *hub)
{
    json_t *objects = cor_array_new();
    for (size_t i = 0; i < COR_COUNT(deployed_kinds); i++) {
        json_auto_t *of_kind = cor_storage_list_new(hub, deployed_kinds[i]);
        meta_list_add_all(objects, of_kind);
    }
    return objects;
}

const json_t *site_objects(struct site *site)
{
    if (site->listed_version != cor_storage_version(site->ledger)) {
        site->listed_version = cor_storage_version(site->ledger);
        json_decref(site->objects);
        site->objects = site->cluster ? cor_storage_list_new(site->ledger, NULL)
                                      : deployed_on_hub_new(site->hub);
    }
    return site->objects;
}

const json_t *site_get(const struct site *site, const json_t *object)
{
    return stored_in(site->ledger, object);
}

const json_t *site_wrapper(const struct site *site, const char *name)
{
    struct cor_key key = {site->name, name};
    return cor_storage_get(site->hub, &kind_manifest_work, key)
               ?: cor_storage_get(site->hub, &kind_ocm_deployable, key);
}
