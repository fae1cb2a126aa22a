/* Starting, upgrading and stopping a service's Deployment or StatefulSet. */
#include "appservice/internal.h"

enum state {
    STOPPED,            /* by its spec; asvc_plan_stop() deletes the workload */
    START_HELD,         /* it has no workload, and a dependency is not ready */
    TERMINATING,        /* the old workload is being deleted, and its removal will wake us */
    RESTART_HELD,       /* likewise, and a dependency is not ready for the new one */
    DEPENDENCY_MISSING, /* it keeps its pods, since no new template can be rendered */
    UPGRADE_HELD,       /* it keeps its pods although it has changed, until a dependency is ready */
    REPLACING,          /* its StatefulSet must be deleted before the new one is created */
    RUNNING,            /* nothing is in the way of creating or updating the workload */
};

static bool has_old_pod(const struct asvc *service)
{
    cor_auto(app) app = app_new(service->view, cor_key_of(service->object), (struct app_intent){0});
    cor_each (pod, app->pods) {
        if (cor_is_controlled_by(pod, service->workload) && app_pod_is_old(app, pod))
            return true;
    }
    return false;
}

/*
 * A StatefulSet has no strategy that ends every old pod before it starts a new one, and scaling it
 * to zero stalls on unready pods. So it is deleted, which its claims survive, and created again.
 */
static bool needs_replacing(const struct asvc *service)
{
    if (service->kind != &kind_stateful_set || !asvc_upgrades_on_delete(service))
        return false;
    return asvc_has_new_template(service) ||
           (workload_is_observed(service->workload) && has_old_pod(service));
}

/*
 * A dependency that is not ready holds back a start, and an upgrade that would stop every pod
 * first. It does not hold back an upgrade that the workload's own controller carries out.
 */
static enum state state_of(const struct asvc *service)
{
    if (service->is_stopped)
        return STOPPED;
    if (!service->workload)
        return service->awaited ? START_HELD : RUNNING;
    if (cor_is_deleting(service->workload))
        return service->awaited ? RESTART_HELD : TERMINATING;
    if (service->missing) {
        bool is_unchanged = cor_str_equal(cor_annotation(service->workload, ASVC_OWN_HASH),
                                          asvc_own_hash(service).hex);
        return is_unchanged ? DEPENDENCY_MISSING : UPGRADE_HELD;
    }
    if (needs_replacing(service))
        return service->awaited ? UPGRADE_HELD : REPLACING;
    return RUNNING;
}

static bool is_held(enum state state)
{
    return state == START_HELD || state == RESTART_HELD || state == UPGRADE_HELD;
}

bool asvc_is_held(const struct asvc *service)
{
    return is_held(state_of(service));
}

static void plan_step(const struct asvc *service, enum state state, struct cor_plan *plan)
{
    if (is_held(state))
        cor_plan_hold(plan, "its pods %s once AppService '%s' is ready",
                      state == START_HELD ? "start" : "restart", service->awaited);

    json_auto_t *want = NULL;
    switch (state) {
    case STOPPED:
    case START_HELD:
        break;
    case TERMINATING:
    case RESTART_HELD:
        cor_plan_hold(plan, "its pods start once the old workload has gone");
        break;
    case DEPENDENCY_MISSING:
    case UPGRADE_HELD:
        want = cor_copy(service->workload);
        cor_set(want, cor_get(service->spec, "replicas"), "spec", "replicas");
        cor_plan_update(plan, service->workload, want, "spec.replicas is out of date");
        break;
    case REPLACING:
        want = asvc_workload_new(service);
        cor_plan_ensure_dry_run(plan, want); /* If the server refuses it, the old pods stay. */
        cor_plan_delete(plan, service->workload, COR_FOREGROUND, "its pods must all go first");
        break;
    case RUNNING:
        want = asvc_workload_new(service);
        if (cor_plan_ensure(plan, want) == COR_CHILD_CURRENT)
            asvc_plan_stuck_pod(service, plan);
        break;
    }
}

static void add_mounted_config_maps(json_t *names, const json_t *pod)
{
    cor_each (volume, cor_get(pod, "spec", "volumes")) {
        const char *name = cor_get_str(volume, "configMap", "name");
        if (name)
            meta_add_key(names, name);
    }
}

/* Besides those in `kept`, an old ConfigMap stays while the workload or a live pod mounts it. */
static void prune_config_maps(const struct asvc *service, json_t *kept, struct cor_plan *plan)
{
    add_mounted_config_maps(kept, cor_get(service->workload, "spec", "template"));
    json_auto_t *pods = app_members_new(service->view, &cor_kind_pod, cor_key_of(service->object));
    cor_each (pod, pods) {
        if (cor_pod_is_live(pod))
            add_mounted_config_maps(kept, pod);
    }
    cor_plan_group(plan, "surplus ConfigMaps", ASVC_CHILD);
    cor_plan_prune(plan, &cor_kind_config_map, kept, "nothing uses it");
}

/*
 * The ConfigMaps come first in the workload's group. If one of them fails, as when someone else has
 * taken its name, the workload is skipped and so never mounts a stranger's files.
 */
void asvc_plan_workload(const struct asvc *service, struct cor_plan *plan)
{
    json_auto_t *files = asvc_config_files_new(service);
    json_auto_t *mesh = service->missing ? NULL : asvc_mesh_config_new(service);
    json_auto_t *kept = cor_object_new();
    cor_plan_group(plan, "workload", ASVC_CHILD);
    if (files) {
        cor_plan_ensure(plan, files);
        meta_add_key(kept, cor_name(files));
    }
    if (mesh) {
        cor_plan_ensure(plan, mesh);
        meta_add_key(kept, cor_name(mesh));
    }

    enum state state = state_of(service);
    cor_plan_group(plan, "workload", ASVC_WORKLOAD);
    plan_step(service, state, plan);

    /*
     * While the pods keep an old template, they may have a sidecar that the spec has dropped. The
     * xDS server reads that sidecar's ConfigMap and no pod mounts it, so it would look unused.
     */
    if (!service->missing && !is_held(state))
        prune_config_maps(service, kept, plan);
}

void asvc_plan_stop(const struct asvc *service, struct cor_plan *plan)
{
    const char *why = "the service is stopped";
    cor_plan_group(plan, "stop", ASVC_WORKLOAD);
    if (service->workload)
        cor_plan_delete(plan, service->workload, COR_FOREGROUND, why);
    if (!service->kind)
        cor_plan_prune(plan, &cor_kind_endpoints, NULL, why);
}
