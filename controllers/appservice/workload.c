/* A service's Deployment or StatefulSet, as it should be. */
#include "appservice/internal.h"
#include "builtin/defaults.h"
#include "builtin/schema.h"

bool asvc_upgrades_on_delete(const struct asvc *service)
{
    return cor_is(service->spec, "OnDelete", "upgradeMethod");
}

/* It leaves out fields that Kubernetes does not know, so a misspelt one replaces no pod. */
static struct cor_sha256 template_hash(const json_t *template)
{
    json_auto_t *known = pod_template_known_new(template);
    return workload_hash(known);
}

bool asvc_has_new_template(const struct asvc *service)
{
    json_auto_t *template = asvc_pod_template_new(service);
    return !cor_str_equal(cor_annotation(service->workload, ASVC_TEMPLATE_HASH),
                          template_hash(template).hex);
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

static void pin_container_choices(json_t *container)
{
    asvc_exclude_alternatives(container);
    cor_each_edit (variable, cor_edit(container, "env")) {
        if (cor_has(variable, "name") && cor_len(variable) == 1) {
            cor_set_null(variable, "value");
            cor_set_null(variable, "valueFrom");
        }
    }
}

/*
 * Some fields exclude each other, such as a probe's `exec` and `httpGet`. If someone edits the
 * workload from ours to another, cor_plan_ensure() would restore ours and keep theirs, and the
 * server would refuse the pair. So the ones that we do not set become null, which removes them.
 */
static void pin_choices(json_t *template)
{
    json_t *pod = cor_edit(template, "spec");
    asvc_edit_containers(pod, pin_container_choices);

    /*
     * If a volume's source is misspelt, the server stores an emptyDir. That would clash with the
     * source once the user has corrected it.
     */
    cor_each_edit (volume, cor_edit(pod, "volumes")) {
        if (cor_len(cor_as_object(volume)) > 1 && !cor_has(volume, "emptyDir"))
            cor_set_null(volume, "emptyDir");
    }

    /* The server copies each of its two fields to the other, so neither can be removed alone. */
    pod_default_service_account(pod);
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

static void complete_stateful_set(const struct asvc *service, json_t *workload)
{
    json_t *spec = cor_edit(workload, "spec");
    cor_auto_free char *headless = cor_format("%s" ASVC_HEADLESS_SUFFIX, service->name);
    cor_set_str(spec, headless, "serviceName");
    cor_each (storage, cor_get(service->spec, "storage"))
        cor_push(spec, asvc_claim_template_new(service, storage), "volumeClaimTemplates");

    if (asvc_upgrades_on_delete(service)) {
        cor_set_str(spec, "OnDelete", "updateStrategy", "type");
        cor_set_null(spec, "updateStrategy", "rollingUpdate");
    } else {
        cor_set_str(spec, "RollingUpdate", "updateStrategy", "type");
        cor_put(spec, asvc_partition_new(service), "updateStrategy", "rollingUpdate", "partition");
    }
    cor_set_annotation(workload, ASVC_TEMPLATE_HASH, template_hash(cor_get(spec, "template")).hex);
}

json_t *asvc_workload_new(const struct asvc *service)
{
    json_t *workload = asvc_child_new(service, service->kind, service->name);
    asvc_label_version(service, workload);
    if (service->has_dependencies)
        cor_set_annotation(workload, ASVC_OWN_HASH, asvc_own_hash(service).hex);
    cor_set(workload, cor_get(service->spec, "replicas"), "spec", "replicas");
    cor_set_str(workload, service->name, "spec", "selector", "matchLabels", ASVC_LABEL);
    cor_put(workload, asvc_pod_template_new(service), "spec", "template");

    if (service->kind == &kind_stateful_set)
        complete_stateful_set(service, workload);
    else
        complete_deployment(service, workload);
    pin_choices(cor_edit(workload, "spec", "template")); /* after the hash, which it would alter */
    return workload;
}
