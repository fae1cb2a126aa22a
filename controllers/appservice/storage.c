/*
 * Growing the claims of a service's StatefulSet.
 *
 * The server refuses any change to a StatefulSet's claim templates, so they keep the size that they
 * were created with. We ask for the new size in each claim instead, also in one that the
 * StatefulSet makes later. No pod restarts, and nothing is deleted.
 */
#include "appservice/internal.h"

#include <coracle/quantity.h>

#include <inttypes.h>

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

/*
 * The claims of the pods that the service should have. They are found by name, as the StatefulSet
 * finds them, since one that was restored from a backup has no label of ours.
 */
static json_t *claims_new(const struct asvc *service, const json_t *storage)
{
    json_t *claims = cor_array_new();
    for (int64_t ordinal = 0; ordinal < workload_replicas(service->object); ordinal++) {
        cor_auto_free char *name =
            cor_format("%s-%s-%" PRId64, cor_get_str(storage, "name"), service->name, ordinal);
        const json_t *claim = cor_view_get(service->view, &cor_kind_persistent_volume_claim,
                                           (struct cor_key){service->ns, name});
        if (!claim)
            break; /* The StatefulSet creates them in order. */
        if (!cor_is_deleting(claim))
            cor_list_add(claims, claim);
    }
    return claims;
}

/* A volume can be larger than its claim has asked for. */
static bool is_too_small(const json_t *claim, const json_t *size)
{
    return is_smaller(cor_get(claim, "status", "capacity", "storage") ?: request_of(claim), size);
}

/* What the driver has said against the size that the claim asks for; or NULL. */
static const char *driver_refusal(const json_t *claim)
{
    const json_t *error = cor_condition_of(claim, "ControllerResizeError")
                              ?: cor_condition_of(claim, "NodeResizeError");
    return cor_is(error, "True", "status") ? cor_get_str_or(error, "its driver refuses", "message")
                                           : NULL;
}

/* The server lets only a bound claim grow. Each has a group, so that one refusal stops no other. */
static void grow_claim(const json_t *claim, const json_t *size, struct cor_plan *plan)
{
    if (!cor_is(claim, "Bound", "status", "phase") || !is_too_small(claim, size))
        return;
    cor_auto_free char *group = cor_format("claim %s", cor_name(claim));
    cor_plan_group(plan, group, ASVC_RESIZE);

    const char *refusal = driver_refusal(claim);
    if (is_smaller(request_of(claim), size) || (refusal && is_smaller(size, request_of(claim)))) {
        json_auto_t *want = cor_copy(claim);
        cor_set(want, size, "spec", "resources", "requests", "storage");
        cor_plan_update(plan, claim, want, "its size has changed");
    } else if (refusal) {
        struct cor_error err;
        cor_fail(&err, COR_E_INVALID, "cannot grow claim '%s': %s", cor_name(claim), refusal);
        cor_plan_fail(plan, &err);
    }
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
        if (!cor_view_shows(service->view, &cor_kind_persistent_volume_claim)) {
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
    if (!is_too_small(claim, size))
        return NULL;
    if (!cor_is(claim, "Bound", "status", "phase"))
        return "grows once it is bound";
    if (meta_condition_is(claim, "FileSystemResizePending", "True"))
        return "waits for its node to grow the file system, which may need a restart of its pod";
    return "has yet to grow";
}

char *asvc_pending_resize_new(const struct asvc *service)
{
    if (!cor_view_shows(service->view, &cor_kind_persistent_volume_claim))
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
