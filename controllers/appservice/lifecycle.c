#include "appservice/internal.h"
#include "builtin/defaults.h"
#include "meta/values.h"
#include "shared/apps/app.h"
#include "shared/workload.h"

bool asvc_upgrades_on_delete(const struct asvc *service)
{
    return cor_is(service->spec, "OnDelete", "upgradeMethod");
}

struct cor_sha256 asvc_template_hash(const struct asvc *service)
{
    json_auto_t *template = asvc_pod_template_new(service);
    return workload_hash(template);
}

struct cor_sha256 asvc_own_hash(const struct asvc *service)
{
    struct asvc alone = *service;
    alone.dependencies = NULL;
    alone.cycle = NULL;
    json_auto_t *own = asvc_pod_template_new(&alone);
    cor_set(own, cor_get(service->spec, "dependencies"), "dependencies");
    return workload_hash(own);
}

static void complete_deployment(const struct asvc *service, json_t *workload)
{
    json_t *strategy = cor_edit_object(workload, "spec", "strategy");
    if (asvc_upgrades_on_delete(service)) {
        cor_set_str(strategy, "Recreate", "type");
        cor_set_null(strategy, "rollingUpdate");
    } else {
        cor_set_str(strategy, "RollingUpdate", "type");
        cor_set_int(strategy, 0, "rollingUpdate", "maxUnavailable");
        cor_set_str(strategy, "25%", "rollingUpdate", "maxSurge");
    }
}

static json_t *claim_template_new(const json_t *storage)
{
    json_t *claim = cor_object_new();
    cor_set(claim, cor_get(storage, "name"), "metadata", "name");
    cor_push(claim, cor_str_new("ReadWriteOnce"), "spec", "accessModes");
    cor_set(claim, cor_get(storage, "size"), "spec", "resources", "requests", "storage");
    cor_set(claim, cor_get(storage, "storageClassName"), "spec", "storageClassName");
    return claim;
}

static void complete_stateful_set(const struct asvc *service, json_t *workload)
{
    json_t *spec = cor_edit(workload, "spec");
    cor_auto_free char *headless = asvc_service_name_new(service, ASVC_HEADLESS);
    cor_set_str(spec, headless, "serviceName");
    cor_each (storage, cor_get(service->spec, "storage"))
        cor_push(spec, claim_template_new(storage), "volumeClaimTemplates");

    if (asvc_upgrades_on_delete(service)) {
        cor_set_str(spec, "OnDelete", "updateStrategy", "type");
        cor_set_null(spec, "updateStrategy", "rollingUpdate");
    } else {
        cor_set_str(spec, "RollingUpdate", "updateStrategy", "type");
    }
    cor_set_annotation(workload, ASVC_TEMPLATE_HASH, asvc_template_hash(service).hex);
}

json_t *asvc_workload_new(const struct asvc *service)
{
    json_t *workload = asvc_child_new(service, service->kind, service->name);
    asvc_label_version(service, workload);
    if (asvc_has_dependencies(service))
        cor_set_annotation(workload, ASVC_OWN_HASH, asvc_own_hash(service).hex);

    cor_set(workload, cor_get(service->spec, "replicas"), "spec", "replicas");
    cor_set_str(workload, service->name, "spec", "selector", "matchLabels", ASVC_LABEL);
    cor_put(workload, asvc_pod_template_new(service), "spec", "template");
    asvc_pin_choices(cor_edit(workload, "spec", "template"));

    if (asvc_is_stateful(service))
        complete_stateful_set(service, workload);
    else
        complete_deployment(service, workload);
    return workload;
}

void asvc_plan_stop(const struct asvc *service, struct cor_plan *plan)
{
    const char *why = "the service is stopped";
    cor_plan_group(plan, "stop", ASVC_WORKLOAD);
    if (service->workload)
        cor_plan_delete(plan, service->workload, COR_FOREGROUND, why);
    cor_plan_prune(plan, &kind_endpoints, NULL, why);
}

static bool has_hash(const json_t *workload, const char *annotation, struct cor_sha256 hash)
{
    return cor_str_equal(cor_annotation(workload, annotation), hash.hex);
}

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
    if (!asvc_is_stateful(service) || !asvc_upgrades_on_delete(service))
        return false;
    return !has_hash(service->workload, ASVC_TEMPLATE_HASH, asvc_template_hash(service)) ||
           (workload_is_observed(service->workload) && has_old_pod(service));
}

bool asvc_is_held(const struct asvc *service)
{
    if (service->is_stopped || !asvc_awaited_dependency(service))
        return false;
    if (!service->workload || cor_is_deleting(service->workload))
        return true;
    if (asvc_missing_dependency(service))
        return !has_hash(service->workload, ASVC_OWN_HASH, asvc_own_hash(service));
    return needs_replacing(service);
}

static void scale_only(const struct asvc *service, struct cor_plan *plan)
{
    json_auto_t *scaled = cor_copy(service->workload);
    cor_set(scaled, cor_get(service->spec, "replicas"), "spec", "replicas");
    cor_plan_update(plan, service->workload, scaled, "spec.replicas is out of date");
}

static void write_workload(const struct asvc *service, struct cor_plan *plan)
{
    json_auto_t *want = asvc_workload_new(service);
    cor_plan_ensure(plan, want);
}

static void run(const struct asvc *service, struct cor_plan *plan)
{
    bool is_held = asvc_is_held(service);
    if (is_held)
        cor_plan_hold(plan, "its pods %s once AppService '%s' is ready",
                      service->workload ? "restart" : "start", asvc_awaited_dependency(service));

    if (!service->workload) {
        if (!is_held)
            write_workload(service, plan);
    } else if (cor_is_deleting(service->workload)) {
        cor_plan_hold(plan, "its pods start once the old workload has gone"); /* which wakes it */
    } else if (asvc_missing_dependency(service) || is_held) {
        scale_only(service, plan);
    } else if (needs_replacing(service)) {
        cor_plan_delete(plan, service->workload, COR_FOREGROUND, "its pods must all go first");
    } else {
        write_workload(service, plan);
    }
}

static void prune_config_maps(const struct asvc *service, const json_t *files, const json_t *mesh,
                              struct cor_plan *plan)
{
    json_auto_t *kept = asvc_mounted_config_maps_new(service);
    if (files)
        meta_add_key(kept, cor_name(files));
    if (mesh)
        meta_add_key(kept, cor_name(mesh));

    cor_plan_group(plan, "surplus ConfigMaps", ASVC_CHILD);
    cor_plan_prune(plan, &kind_config_map, kept, "nothing uses it");
}

/* They share a group, so that the workload never refers to a ConfigMap that is not ours. */
void asvc_plan_workload(const struct asvc *service, struct cor_plan *plan)
{
    json_auto_t *files = asvc_files_new(service);
    json_auto_t *mesh = asvc_mesh_config_new(service);
    bool is_frozen = asvc_missing_dependency(service) != NULL;

    cor_plan_group(plan, "workload", ASVC_CHILD);
    if (files)
        cor_plan_ensure(plan, files);
    if (mesh && !is_frozen)
        cor_plan_ensure(plan, mesh);

    cor_plan_group(plan, "workload", ASVC_WORKLOAD);
    if (!service->is_stopped)
        run(service, plan);

    /* A template that cannot be brought up to date may still have a sidecar that needs its own. */
    if (!is_frozen && !asvc_is_held(service))
        prune_config_maps(service, files, mesh, plan);
}
