#include "appservice/workload.h"

#include "appservice/dependencies.h"
#include "appservice/pod.h"
#include "appservice/services.h"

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
