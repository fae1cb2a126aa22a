/*
 * Growing the claims of a service's StatefulSet.
 *
 * The server refuses any change to a StatefulSet's claim templates, so they keep the size that they
 * were created with. We ask for the new size in each claim instead, also in one that the
 * StatefulSet makes later. No pod restarts, and nothing is deleted.
 */
#include "appservice/internal.h"

#include <coracle/quantity.h>

const struct cor_index asvc_index_owner = {.field = "metadata.labels[" ASVC_LABEL "]"};

static bool is_smaller(const json_t *amount, const json_t *size)
{
    struct cor_quantity left;
    struct cor_quantity right;
    struct cor_error ignored;
    return cor_quantity_parse(amount, &left, &ignored) &&
           cor_quantity_parse(size, &right, &ignored) &&
           cor_quantity_units(left) < cor_quantity_units(right);
}

static const json_t *request_of(const json_t *claim)
{
    return cor_get(claim, "spec", "resources", "requests", "storage");
}

static const json_t *live_claim_template(const struct asvc *service, const json_t *storage)
{
    cor_each (claim, cor_get(service->workload, "spec", "volumeClaimTemplates")) {
        if (cor_is(storage, cor_name(claim), "name"))
            return claim;
    }
    return NULL;
}

json_t *asvc_claim_template_new(const struct asvc *service, const json_t *storage)
{
    const json_t *size =
        request_of(live_claim_template(service, storage)) ?: cor_get(storage, "size");
    json_t *claim = cor_object_new();
    cor_set(claim, cor_get(storage, "name"), "metadata", "name");
    cor_push(claim, cor_str_new("ReadWriteOnce"), "spec", "accessModes");
    cor_set(claim, size, "spec", "resources", "requests", "storage");
    cor_set(claim, cor_get(storage, "storageClassName"), "spec", "storageClassName");
    return claim;
}

/* Those of the wanted pods. One that is left from a larger scale grows once it is wanted again. */
static json_t *claims_new(const struct asvc *service, const json_t *storage)
{
    cor_auto_free char *stem = cor_format("%s-%s", cor_get_str(storage, "name"), service->name);
    json_t *claims = cor_array_new();
    cor_each (claim, cor_view_find(service->view, &kind_persistent_volume_claim, &asvc_index_owner,
                                   service->ns, service->name)) {
        int64_t ordinal = stateful_set_ordinal(cor_name(claim), stem);
        if (ordinal >= 0 && ordinal < workload_replicas(service->object) && !cor_is_deleting(claim))
            cor_list_add(claims, claim);
    }
    return claims;
}

/* The server lets only a bound claim grow. Each has a group, so that one refusal stops no other. */
static void grow_claim(const json_t *claim, const json_t *size, struct cor_plan *plan)
{
    if (!cor_is(claim, "Bound", "status", "phase") || !is_smaller(request_of(claim), size))
        return;
    cor_auto_free char *group = cor_format("claim %s", cor_name(claim));
    json_auto_t *want = cor_copy(claim);
    cor_set(want, size, "spec", "resources", "requests", "storage");
    cor_plan_group(plan, group, ASVC_RESIZE);
    cor_plan_update(plan, claim, want, "its size has grown");
}

/* The roles of release 0.1 do not let us list claims. That matters only once a size has grown. */
static void fail_if_grown(const struct asvc *service, const json_t *storage, struct cor_plan *plan)
{
    if (!is_smaller(request_of(live_claim_template(service, storage)), cor_get(storage, "size")))
        return;
    struct cor_error err;
    cor_fail(&err, COR_E_FORBIDDEN, "cannot grow storage '%s': cannot list persistentvolumeclaims",
             cor_get_str(storage, "name"));
    cor_plan_group(plan, "claims", ASVC_RESIZE);
    cor_plan_fail(plan, &err);
}

void asvc_plan_storage(const struct asvc *service, struct cor_plan *plan)
{
    cor_each (storage, cor_get(service->spec, "storage")) {
        if (!cor_view_shows(service->view, &kind_persistent_volume_claim)) {
            fail_if_grown(service, storage, plan);
            continue;
        }
        json_auto_t *claims = claims_new(service, storage);
        cor_each (claim, claims)
            grow_claim(claim, cor_get(storage, "size"), plan);
    }
}

static const char *resize_obstacle(const json_t *claim, const json_t *size)
{
    if (!is_smaller(cor_get(claim, "status", "capacity", "storage") ?: request_of(claim), size))
        return NULL;
    if (!cor_is(claim, "Bound", "status", "phase"))
        return "grows once it is bound";
    if (meta_condition_is(claim, "FileSystemResizePending", "True"))
        return "waits for its node to grow the file system, which may need a restart of its pod";
    return "has yet to grow";
}

char *asvc_pending_resize_new(const struct asvc *service)
{
    if (!cor_view_shows(service->view, &kind_persistent_volume_claim))
        return NULL;
    cor_each (storage, cor_get(service->spec, "storage")) {
        json_auto_t *claims = claims_new(service, storage);
        cor_each (claim, claims) {
            const char *obstacle = resize_obstacle(claim, cor_get(storage, "size"));
            if (obstacle)
                return cor_format("claim '%s' %s", cor_name(claim), obstacle);
        }
    }
    return NULL;
}
