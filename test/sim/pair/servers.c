#include "pair/servers.h"

#include "others.h"
#include "support/paths.h"

#include "base/log.h"
#include "fake/field_manager.h"

#include "hybrid/agent.h"
#include "shared/hybrid/hybrid.h"

enum {
    START_SECONDS = 1700000000
};

static bool has(struct cor_fake_server *server, const struct cor_kind *kind, const char *name)
{
    return cor_storage_get(cor_fake_server_storage(server), kind, (struct cor_key){"", name});
}

static void put_bare(struct cor_fake_server *server, const struct cor_kind *kind,
                     struct cor_key key)
{
    cor_storage_put(cor_fake_server_storage(server), hyb_object_new(kind, key));
}

static char *crd_name_new(const struct cor_kind *kind)
{
    return cor_format("%s.%s", kind->plural, kind->group);
}

/* The cluster. */

static bool has_definition(const struct servers *servers, const struct cor_kind *kind)
{
    if (kind != &kind_widget && kind != &kind_applied_manifest_work)
        return true;
    cor_auto_free char *name = crd_name_new(kind);
    return has(servers->cluster, &cor_kind_custom_resource_definition, name);
}

static bool has_namespace(const struct servers *servers, const char *ns)
{
    return !*ns || has(servers->cluster, &cor_kind_namespace, ns);
}

bool cluster_has_room_for(const struct servers *servers, const json_t *manifest)
{
    return has_definition(servers, kind_of(manifest)) &&
           has_namespace(servers, cor_namespace(manifest));
}

bool cluster_lets_agent_reach(const struct servers *servers, const json_t *object)
{
    return !servers->is_confined || cor_str_equal(cor_namespace(object), SHOP);
}

void cluster_follow_definitions(struct servers *servers)
{
    for (const struct cor_kind *const *kind = cluster_kinds; *kind; kind++) {
        json_auto_t *objects = cor_storage_list_new(servers->cluster_site.ledger, *kind);
        cor_each (object, objects) {
            if (!cluster_has_room_for(servers, object))
                cor_fake_server_remove(servers->cluster, object);
        }
        cor_fake_server_serve(servers->cluster, *kind, has_definition(servers, *kind));
    }
}

bool is_agents_own(const json_t *object)
{
    return cor_is_kind(object, &kind_applied_manifest_work) ||
           cor_str_equal(cor_namespace(object), AGENT_NAMESPACE) ||
           cor_is_among(cor_name(object), COR_STRINGS(AGENT_NAMESPACE, AGENT_CRD_NAME));
}

/* The field that a user edits in such an object. NULL if users leave its kind alone. */
static const char *edited_path(const json_t *object)
{
    if (cor_is_kind(object, &kind_deployment))
        return "spec.template.spec.containers[0].image";
    if (cor_is_kind(object, &kind_widget))
        return "spec.v";
    return cor_is_kind(object, &cor_kind_config_map) ? "data.v" : NULL;
}

static bool may_drift(const json_t *object)
{
    return edited_path(object) && !cor_annotation(object, STRANGER);
}

static bool is_record(const json_t *object)
{
    return cor_is_kind(object, &kind_applied_manifest_work) ||
           (cor_is_kind(object, &cor_kind_secret) && is_agents_own(object));
}

/* NULL if none fits. */
static const json_t *pick(struct servers *servers, bool (*fits)(const json_t *))
{
    json_auto_t *candidates = cor_array_new();
    cor_each (object, site_objects(&servers->cluster_site)) {
        if (fits(object))
            cor_list_add(candidates, object);
    }
    return cor_len(candidates) ? dice_pick(&servers->faults->dice, candidates) : NULL;
}

static void erase(struct servers *servers, const json_t *object)
{
    cor_log_info("somebody deletes", "kind", cor_kind_name(object), "name", cor_name(object));
    delete_politely(servers->cluster, object);
}

static void edit(struct servers *servers, const json_t *object)
{
    cor_log_info("somebody edits", "kind", cor_kind_name(object), "name", cor_name(object));
    json_t *edited = cor_copy(object);
    json_auto_t *value = cor_str_new("edited");
    path_set(edited, edited_path(object), value);
    struct cor_field_write write = {
        .kind = kind_of(object),
        .api_version = cor_get_str(object, "apiVersion"),
        .manager = "kubectl",
        .unix_seconds = cor_loop_unix_seconds(servers->loop),
        .stored = object,
    };
    cor_field_manager_record(&write, edited);
    cor_storage_put(servers->cluster_site.ledger, edited);
}

void cluster_drift(struct servers *servers)
{
    const json_t *object = pick(servers, may_drift);
    if (object && dice_one_in(&servers->faults->dice, 2))
        erase(servers, object);
    else if (object)
        edit(servers, object);
}

void cluster_lose_record(struct servers *servers)
{
    const json_t *record = pick(servers, is_record);
    if (record)
        erase(servers, record);
}

/* A change that alters the resource version, and nothing that a controller reads. */
static void play_rival(struct servers *servers, struct cor_fake_server *server,
                       const json_t *stored)
{
    if (!stored || cor_annotation(stored, STRANGER) ||
        !fault_strikes(servers->faults, FAULT_CONFLICT))
        return;
    json_t *touched = cor_copy(stored);
    cor_set_str(touched, cor_resource_version(stored), "metadata", "selfLink");
    cor_storage_put(cor_fake_server_storage(server), touched);
}

static int admit_in_cluster(void *arg, const struct cor_fake_server_write *write,
                            const char **message)
{
    struct servers *servers = arg;
    play_rival(servers, servers->cluster, write->stored);
    if (write->stored || cor_kind_equal(write->kind, &cor_kind_event) ||
        has_namespace(servers, write->key.ns))
        return 0;
    *message = "the namespace is not found";
    return 404;
}

/* The hub. */

static int admit_on_hub(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    struct servers *servers = arg;
    (void)message;
    play_rival(servers, servers->hub, write->stored);
    return 0;
}

void hub_delete_works(struct servers *servers, bool with_namespace)
{
    if (with_namespace) {
        json_t *namespace = hyb_object_new(&cor_kind_namespace, (struct cor_key){"", CLUSTER});
        cor_set_str(namespace, "2030-01-01T00:00:00Z", "metadata", "deletionTimestamp");
        cor_storage_put(servers->hub_site.ledger, namespace);
    }
    json_auto_t *works = cor_storage_list_new(servers->hub_site.ledger, &kind_manifest_work);
    cor_each (work, works)
        delete_politely(servers->hub, work);
}

void hub_take_backup(struct servers *servers)
{
    cor_log_info("the hub is backed up");
    json_decref(servers->backup);
    servers->backup = cor_fake_server_objects_new(servers->hub);
}

static void create_anew(struct cor_storage *storage, const json_t *work)
{
    json_t *created = cor_copy(work);
    cor_unset(created, "status");
    cor_unset(created, "metadata", "uid");
    cor_unset(created, "metadata", "generation");
    cor_storage_put(storage, created);
}

void hub_restore(struct servers *servers)
{
    bool creates_anew = dice_one_in(&servers->faults->dice, 4);
    cor_log_info(creates_anew ? "the hub is restored, with new UIDs" : "the hub is restored");
    struct cor_storage *storage = servers->hub_site.ledger;
    json_auto_t *objects = cor_fake_server_objects_new(servers->hub);
    cor_each (object, objects)
        cor_storage_remove(storage, object);

    json_auto_t *backup = cor_take(&servers->backup);
    cor_each (object, backup) {
        if (!creates_anew || !cor_is_kind(object, &kind_manifest_work))
            cor_storage_import(storage, cor_copy(object));
        else if (!cor_is_deleting(object))
            create_anew(storage, object);
    }
    cor_storage_compact(storage);
}

/* What `coracle join` and the CRDs leave on a hub. */
static void join(struct cor_fake_server *hub)
{
    cor_fake_server_serve(hub, &cor_kind_namespace, true);
    cor_fake_server_serve(hub, &cor_kind_custom_resource_definition, true);
    cor_fake_server_serve(hub, &cor_kind_lease, true);

    cor_auto_free char *crd = crd_name_new(&kind_manifest_work);
    put_bare(hub, &cor_kind_custom_resource_definition, (struct cor_key){"", crd});
    put_bare(hub, &cor_kind_namespace, (struct cor_key){"", CLUSTER});
    put_bare(hub, &kind_managed_cluster, (struct cor_key){"", CLUSTER});
    put_bare(hub, &cor_kind_lease, (struct cor_key){CLUSTER, AGENT_LEASE});
}

void servers_init(struct servers *servers, struct faults *faults, bool is_confined)
{
    struct cor_sandbox *sandbox = cor_sandbox_new(controller_set, START_SECONDS);
    *servers = (struct servers){
        .is_confined = is_confined,
        .sandbox = sandbox,
        .loop = cor_sandbox_loop(sandbox),
        .hub = cor_sandbox_server(sandbox),
        .cluster = cor_fake_server_new(cor_sandbox_loop(sandbox)),
        .faults = faults,
    };
    join(servers->hub);
    site_init_hub(&servers->hub_site, cor_fake_server_storage(servers->hub));
    servers->cluster_site = (struct site){
        .name = CLUSTER,
        .ledger = cor_fake_server_storage(servers->cluster),
        .cluster = hyb_object_new(&kind_managed_cluster, (struct cor_key){"", CLUSTER}),
    };
    json_auto_t *shop = hyb_object_new(&cor_kind_namespace, (struct cor_key){"", SHOP});
    cor_set_annotation(shop, STRANGER, "");
    cor_fake_server_put(servers->cluster, shop);
    cluster_follow_definitions(servers);

    cor_fake_server_on_write(servers->hub, admit_on_hub, servers);
    cor_fake_server_on_write(servers->cluster, admit_in_cluster, servers);
}

void servers_release(struct servers *servers)
{
    json_decref(servers->backup);
    json_decref(servers->cluster_site.objects);
    json_decref((json_t *)servers->cluster_site.cluster);
    site_release(&servers->hub_site);
    cor_fake_server_free(servers->cluster);
    cor_sandbox_free(servers->sandbox);
}
