#include "others.h"

#include "support/paths.h"

#include "builtin/kinds.h"
#include "hybrid/agent.h"
#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "shared/workload.h"

#include <stdlib.h>

const struct cor_controller *const *controller_set;

const struct cor_kind kind_widget = {
    .group = "example.com",
    .name = "Widget",
    .plural = "widgets",
    .versions = COR_STRINGS("v1"),
};

const struct cor_kind *const cluster_kinds[] = {
    &kind_applied_manifest_work,
    &cor_kind_config_map,
    &cor_kind_custom_resource_definition,
    &kind_deployment,
    &cor_kind_namespace,
    &cor_kind_secret,
    &kind_widget,
    NULL,
};

const struct cor_kind *kind_of(const json_t *object)
{
    for (const struct cor_controller *const *each = controller_set; *each; each++) {
        if (cor_is_kind(object, (*each)->primary->kind))
            return (*each)->primary->kind;
        for (const struct cor_watch *const *watch = (*each)->watches; *watch; watch++) {
            if (cor_is_kind(object, (*watch)->kind))
                return (*watch)->kind;
        }
    }
    for (const struct cor_kind *const *kind = cluster_kinds; *kind; kind++) {
        if (cor_is_kind(object, *kind))
            return *kind;
    }
    abort();
}

const json_t *stored_as(struct cor_fake_server *server, const json_t *object)
{
    return cor_storage_get(cor_fake_server_storage(server), kind_of(object), cor_key_of(object));
}

static void default_statuses_of(struct cor_storage *ledger, const struct cor_kind *kind)
{
    json_auto_t *objects = cor_storage_list_new(ledger, kind);
    cor_each (object, objects) {
        if (cor_has(object, "status", "observedGeneration") || cor_annotation(object, STRANGER))
            continue;
        json_t *defaulted = cor_copy(object);
        cor_set_int(defaulted, -1, "status", "observedGeneration");
        cor_storage_put(ledger, defaulted);
    }
}

void default_statuses(struct cor_fake_server *server)
{
    default_statuses_of(cor_fake_server_storage(server), &kind_application_assembler);
    default_statuses_of(cor_fake_server_storage(server), &kind_hybrid_deployable);
}

void touch(struct cor_storage *storage, const json_t *stored)
{
    json_t *touched = cor_copy(stored);
    cor_set_int(touched, (int64_t)cor_storage_version(storage), "metadata", "managedFields");
    cor_storage_put(storage, touched);
}

void delete_politely(struct cor_fake_server *server, const json_t *stored)
{
    if (!stored || cor_is_deleting(stored))
        return;
    if (cor_len(cor_get(stored, "metadata", "finalizers")) == 0) {
        cor_fake_server_remove(server, stored);
        return;
    }
    json_t *marked = cor_copy(stored);
    cor_set_str(marked, "2030-01-01T00:00:00Z", "metadata", "deletionTimestamp");
    cor_storage_put(cor_fake_server_storage(server), marked);
}

static bool put(struct cor_fake_server *server, const json_t *object)
{
    delete_politely(server, stored_as(server, object));
    if (stored_as(server, object))
        return false;
    cor_fake_server_put(server, object);
    return true;
}

static void set(struct cor_fake_server *server, const json_t *act)
{
    json_t *edited = cor_copy(stored_as(server, cor_get(act, "set")));
    if (!edited)
        return;
    path_set(edited, cor_get_str(act, "path"), cor_get(act, "value"));
    cor_storage_put(cor_fake_server_storage(server), edited);
}

/* A CRD that is deleted goes only after its objects have. */
static bool serve(struct cor_fake_server *server, const struct cor_kind *kind, bool is_served)
{
    json_auto_t *objects = cor_storage_list_new(cor_fake_server_storage(server), kind);
    if (is_served || cor_len(objects) == 0) {
        cor_fake_server_serve(server, kind, is_served);
        return true;
    }
    cor_each (object, objects)
        delete_politely(server, object);
    return false;
}

bool perform(struct cor_fake_server *server, const json_t *act)
{
    if (cor_has(act, "put"))
        return put(server, cor_get(act, "put"));
    if (cor_has(act, "serve"))
        return serve(server, kind_of(cor_get(act, "serve")), cor_get_bool(act, true, "value"));
    if (cor_has(act, "set"))
        set(server, act);
    else
        delete_politely(server, stored_as(server, cor_get(act, "delete")));
    return true;
}

static void keep_pod(struct cor_fake_server *server, const json_t *workload)
{
    cor_auto_free char *name = cor_format("%s-0", cor_name(workload));
    json_auto_t *pod = cor_child_new(workload, &cor_kind_pod, name);
    json_auto_t *ready = cor_object_new();
    cor_set(pod, workload_pod_labels(workload), "metadata", "labels");
    cor_set(pod, cor_get(workload, "spec", "template", "spec", "volumes"), "spec", "volumes");
    cor_set_str(pod, "node", "spec", "nodeName");
    cor_set_str(pod, "Running", "status", "phase");
    cor_set_str(ready, "Ready", "type");
    cor_set_str(ready, "True", "status");
    cor_append(pod, ready, "status", "conditions");

    if (workload_replicas(workload) > 0)
        cor_fake_server_put(server, pod);
    else
        cor_fake_server_remove(server, pod);
}

static void roll_out(struct cor_fake_server *server, const json_t *workload, bool with_pods)
{
    if (workload_is_observed(workload))
        return;
    json_t *rolled = cor_copy(workload);
    cor_set_int(rolled, cor_generation(workload), "status", "observedGeneration");
    for (const char *const *count =
             COR_STRINGS("replicas", "readyReplicas", "updatedReplicas", "availableReplicas");
         *count; count++)
        cor_set_int(rolled, workload_replicas(workload), "status", *count);
    cor_storage_put(cor_fake_server_storage(server), rolled);
    if (with_pods)
        keep_pod(server, workload);
}

static bool is_garbage(const json_t *object, const json_t *uids)
{
    const json_t *owners = cor_get(object, "metadata", "ownerReferences");
    cor_each (owner, owners) {
        if (cor_has(uids, cor_get_str(owner, "uid")))
            return false;
    }
    return cor_len(owners) > 0;
}

static json_t *uids_new(const json_t *objects)
{
    json_t *uids = cor_object_new();
    cor_each (object, objects)
        cor_set_bool(uids, true, cor_uid(object));
    return uids;
}

static void drop_lost_owners(struct cor_fake_server *server, const json_t *object,
                             const json_t *uids)
{
    const json_t *owners = cor_get(object, "metadata", "ownerReferences");
    json_auto_t *left = cor_array_new();
    cor_each (owner, owners) {
        if (cor_has(uids, cor_get_str(owner, "uid")))
            cor_append(left, owner);
    }
    if (cor_len(left) == cor_len(owners))
        return;
    json_t *changed = cor_copy(object);
    cor_set(changed, left, "metadata", "ownerReferences");
    cor_storage_put(cor_fake_server_storage(server), changed);
}

void collect_garbage(struct cor_fake_server *server)
{
    json_auto_t *objects = cor_fake_server_objects_new(server);
    json_auto_t *uids = uids_new(objects);
    cor_each (object, objects) {
        if (is_garbage(object, uids))
            delete_politely(server, object);
        else
            drop_lost_owners(server, object, uids);
    }
}

void do_chores(struct cor_fake_server *server, bool with_pods)
{
    json_auto_t *objects = cor_fake_server_objects_new(server);
    json_auto_t *uids = uids_new(objects);
    cor_each (object, objects) {
        if (is_garbage(object, uids)) {
            /* An earlier chore may have replaced it. */
            if (stored_as(server, object) == object)
                delete_politely(server, object);
        } else if (cor_is_kind(object, &kind_deployment) ||
                   cor_is_kind(object, &kind_stateful_set)) {
            if (!cor_annotation(object, STRANGER) && !cor_annotation(object, HYB_HOSTING))
                roll_out(server, object, with_pods);
        }
    }
}
