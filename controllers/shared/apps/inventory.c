/* Every app service and tenant in a view, as records for people and for gauges. */
#include "shared/apps/apps.h"

#include "coracle/appservice.h"
#include "meta/values.h"

#define MEMBERS(of_kind, ...)                                                                      \
    .kind = &(of_kind), .selector = APP_SELECTOR, .fields = COR_STRINGS(__VA_ARGS__),              \
    .indexes = COR_INDEXES(&index_service_id)

/* Not even annotations: the one that `kubectl apply` leaves repeats the data. */
#define LABELS_ONLY "metadata.labels"

static const struct cor_index all_app_services = {.spans_namespaces = true};

const struct cor_watch *const app_inventory_watches[] = {
    &(const struct cor_watch){MEMBERS(kind_deployment, APP_DEPLOYMENT_FIELDS)},
    &(const struct cor_watch){MEMBERS(kind_stateful_set, APP_STATEFUL_SET_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_replica_set, APP_REPLICA_SET_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_pod, APP_INVENTORY_POD_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_service, "spec.selector")},
    &(const struct cor_watch){MEMBERS(cor_kind_endpoints, APP_ENDPOINTS_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_ingress, "spec.rules.host", "spec.tls.secretName")},
    &(const struct cor_watch){MEMBERS(cor_kind_config_map, LABELS_ONLY)},
    &(const struct cor_watch){MEMBERS(cor_kind_secret, LABELS_ONLY), .is_optional = true},
    &(const struct cor_watch){APP_CRON_JOBS},
    &(const struct cor_watch){STATEFUL_SET_EVENTS},
    &(const struct cor_watch){
        .kind = &kind_app_service,
        .fields = COR_STRINGS("spec.type", "spec.state", "spec.replicas", "status.conditions.type",
                              "status.conditions.status"),
        .indexes = COR_INDEXES(&all_app_services),
        .is_optional = true,
    },
    NULL,
};

/* In the order of their names. */
static const struct cor_kind *const member_kinds[] = {
    &cor_kind_config_map, &cor_kind_cron_job, &kind_deployment,      &cor_kind_endpoints,
    &cor_kind_ingress,    &cor_kind_pod,      &cor_kind_replica_set, &cor_kind_secret,
    &cor_kind_service,    &kind_stateful_set,
};

/* One service, with the scope that it borrows from. */
struct entry {
    struct cor_view *scope;
    struct app *app;
    json_t *members; /* by kind and name */
};

#define auto_entry __attribute__((cleanup(entry_release))) struct entry

static void entry_release(struct entry *entry)
{
    json_decref(entry->members);
    app_free(entry->app);
    cor_view_free(entry->scope);
}

/* What the controller last said of the service. */
static struct app_intent stored_intent(const struct cor_view *view, struct cor_key key)
{
    if (!cor_view_shows(view, &kind_app_service))
        return (struct app_intent){0};

    const json_t *service = cor_view_get(view, &kind_app_service, key);
    return (struct app_intent){
        .app_service = service,
        .is_held = meta_condition_is(service, "DependenciesReady", "False"),
        .is_unreconciled = meta_condition_is(service, "Reconciled", "False"),
    };
}

static struct entry entry_of(const struct cor_view *view, struct cor_key key)
{
    struct entry entry = {.scope = cor_view_scope_new(view), .members = cor_array_new()};
    entry.app = app_new(entry.scope, key, stored_intent(entry.scope, key));
    for (size_t i = 0; i < COR_COUNT(member_kinds); i++) {
        if (!cor_view_shows(view, member_kinds[i]))
            continue;
        json_auto_t *members = member_kinds[i] == &cor_kind_pod
                                   ? json_incref(entry.app->pods)
                                   : app_members_new(entry.scope, member_kinds[i], key);
        meta_list_add_all(entry.members, members);
    }
    return entry;
}

/* Other software uses the label `service_id` too. */
static bool exists(const struct entry *entry)
{
    return cor_len(entry->members) || entry->app->intent.app_service;
}

/* The workload's label, else that of the first member that has it, else "". */
static const char *label_of(const struct entry *entry, const char *key)
{
    const char *value = cor_label(entry->app->workload, key) ?: "";
    cor_each (member, entry->members) {
        if (*value)
            break;
        value = cor_label(member, key) ?: "";
    }
    return value;
}

static void add_candidate(void *candidates, const json_t *service)
{
    cor_set_bool(candidates, true, cor_namespace(service), cor_name(service));
}

/* {"<namespace>": {"<id>": true}} for all that may be a service. */
static json_t *candidates_new(const struct cor_view *view)
{
    json_t *candidates = cor_object_new();
    for (size_t i = 0; i < COR_COUNT(member_kinds); i++) {
        if (cor_view_shows(view, member_kinds[i]))
            cor_view_index_values(view, member_kinds[i], &index_service_id, candidates);
    }
    if (cor_view_shows(view, &kind_app_service))
        cor_view_visit(view, &kind_app_service, &all_app_services, "", "", add_candidate,
                       candidates);
    return candidates;
}

static json_t *app_record_new(const struct entry *entry)
{
    const struct app *app = entry->app;
    json_t *record = cor_object_new();
    cor_set_str(record, app->key.ns, "namespace");
    cor_set_str(record, app->key.name, "service_id");
    cor_set_str(record, label_of(entry, LABEL_SERVICE_ALIAS), "service_alias");
    cor_set_str(record, label_of(entry, LABEL_TENANT_ID), "tenant_id");
    cor_set_str(record, label_of(entry, LABEL_TENANT_NAME), "tenant_name");
    cor_set_str(record, app->type, "type");
    cor_set_str(record, app_status_name(app->status), "status");
    cor_set_int(record, app->desired, "replicas");
    cor_set_int(record, app->ready, "ready_replicas");
    cor_set_str(record, app->version, "deploy_version");
    cor_set_str(record, cor_name(app->replica_set), "current_replicaset");
    cor_set_bool(record, app->intent.app_service != NULL, "managed");

    json_t *members = cor_edit_object(record, "members");
    cor_each (member, entry->members)
        cor_push(members, cor_str_new(cor_name(member)), cor_kind_name(member));
    return record;
}

json_t *app_inventory_apps_new(const struct cor_view *view)
{
    json_auto_t *candidates = candidates_new(view);
    json_auto_t *namespaces = cor_sorted_keys_new(candidates);
    json_t *records = cor_array_new();
    cor_each (ns, namespaces) {
        json_auto_t *ids = cor_sorted_keys_new(cor_get(candidates, cor_as_str(ns)));
        cor_each (id, ids) {
            auto_entry entry = entry_of(view, (struct cor_key){cor_as_str(ns), cor_as_str(id)});
            if (exists(&entry))
                cor_push(records, app_record_new(&entry));
        }
    }
    return records;
}

/* The totals of a tenant. */

static void fill_if_empty(json_t *record, const char *key, const char *value)
{
    if (!meta_get_nonempty(record, key))
        cor_set_str(record, value, key);
}

static void add_to(json_t *record, const char *key, int64_t more)
{
    int64_t total = cor_get_int(record, 0, key);
    cor_set_int(record, total > INT64_MAX - more ? INT64_MAX : total + more, key);
}

static bool is_running(const struct app *app)
{
    return app->status != APP_CLOSED && app->status != APP_UNDEPLOY && app->status != APP_SUCCEEDED;
}

static struct resources resources_held(const struct app *app)
{
    struct resources held = {0};
    struct resources each = {0};
    const json_t *previous = NULL;
    cor_each (pod, app->pods) {
        if (!cor_pod_is_live(pod) || !meta_get_nonempty(pod, "spec", "nodeName"))
            continue;
        if (!pod_resources_are_alike(pod, previous))
            each = pod_resources(pod);
        resources_add(&held, each);
        previous = pod;
    }
    return held;
}

struct app_inventory_line app_inventory_count(const struct cor_view *view, struct cor_key key,
                                              json_t *counted)
{
    auto_entry entry = entry_of(view, key);
    if (!exists(&entry))
        return (struct app_inventory_line){0};

    const struct app *app = entry.app;
    struct resources held = resources_held(app);
    fill_if_empty(counted, "tenant_id", label_of(&entry, LABEL_TENANT_ID));
    fill_if_empty(counted, "tenant_name", label_of(&entry, LABEL_TENANT_NAME));
    add_to(counted, "service_num", 1);
    add_to(counted, "running_app_num", is_running(app));
    add_to(counted, "cpu_request", held.cpu_request_millis);
    add_to(counted, "cpu_limit", held.cpu_limit_millis);
    add_to(counted, "memory_request", held.memory_request_bytes);
    add_to(counted, "memory_limit", held.memory_limit_bytes);
    return (struct app_inventory_line){
        .status = app_status_name(app->status),
        .desired = app->desired,
        .ready = app->ready,
    };
}

json_t *app_inventory_tenant_new(const char *ns, const json_t *counted)
{
    if (!cor_len(counted))
        return NULL;
    json_t *record = cor_copy(counted);
    fill_if_empty(record, "tenant_id", ns);
    cor_set_str(record, ns, "namespace");
    return record;
}

json_t *app_inventory_tenants_new(const struct cor_view *view)
{
    json_auto_t *candidates = candidates_new(view);
    json_auto_t *namespaces = cor_sorted_keys_new(candidates);
    json_t *records = cor_array_new();
    cor_each (ns, namespaces) {
        json_auto_t *counted = cor_object_new();
        json_auto_t *ids = cor_sorted_keys_new(cor_get(candidates, cor_as_str(ns)));
        cor_each (id, ids)
            app_inventory_count(view, (struct cor_key){cor_as_str(ns), cor_as_str(id)}, counted);
        json_t *record = app_inventory_tenant_new(cor_as_str(ns), counted);
        if (record)
            cor_push(records, record);
    }
    return records;
}

/* The details that `coracle describe` shows. */

static json_t *service_details_new(const json_t *service)
{
    json_t *details = cor_object_new();
    cor_set_str(details, cor_name(service), "name");
    cor_set_str(details, cor_label(service, LABEL_SERVICE_TYPE) ?: "", "role");
    return details;
}

/* The member `key` of each of the `items` that has one. */
static json_t *column_new(const json_t *items, const char *key)
{
    json_t *column = cor_array_new();
    cor_each (item, items) {
        if (cor_get_str(item, key))
            cor_append(column, cor_get(item, key));
    }
    return column;
}

static json_t *ingress_details_new(const json_t *ingress)
{
    json_t *details = cor_object_new();
    cor_set_str(details, cor_name(ingress), "name");
    cor_put(details, column_new(cor_get(ingress, "spec", "rules"), "host"), "hosts");
    cor_put(details, column_new(cor_get(ingress, "spec", "tls"), "secretName"), "tls_secrets");
    return details;
}

static json_t *pod_details_new(const struct app *app, const json_t *pod)
{
    cor_auto_free char *cause = pod_failure_new(pod);
    json_t *details = cor_object_new();
    cor_set_str(details, cor_name(pod), "name");
    cor_set_str(details, pod_phase(pod), "phase");
    cor_set_bool(details, cor_is_deleting(pod), "terminating");
    cor_set_bool(details, cor_pod_is_ready(pod), "ready");
    cor_set_str(details, cor_label(pod, LABEL_VERSION) ?: "", "version");
    cor_set_bool(details, app_pod_is_old(app, pod), "old");
    cor_set_int(details, pod_restarts(pod), "restarts");
    cor_set_str(details, cause ?: "", "cause");
    return details;
}

json_t *app_inventory_details_new(const struct cor_view *view, struct cor_key key)
{
    auto_entry entry = entry_of(view, key);
    json_t *record = app_record_new(&entry);
    cor_set_str(record, entry.app->fault ?: "", "fault");
    cor_set_str(record, label_of(&entry, LABEL_START_STAMP), "creater_id");
    cor_set_str(record, label_of(&entry, LABEL_APP_ID), "app_id");
    cor_set_str(record, label_of(&entry, LABEL_APP_NAME), "rainbond_app");

    json_t *services = cor_edit_array(record, "services");
    json_t *ingresses = cor_edit_array(record, "ingresses");
    json_t *pods = cor_edit_array(record, "pods");
    cor_each (member, entry.members) {
        if (cor_is_kind(member, &cor_kind_service))
            cor_push(services, service_details_new(member));
        else if (cor_is_kind(member, &cor_kind_ingress))
            cor_push(ingresses, ingress_details_new(member));
        else if (cor_is_kind(member, &cor_kind_pod))
            cor_push(pods, pod_details_new(entry.app, member));
    }
    return record;
}
