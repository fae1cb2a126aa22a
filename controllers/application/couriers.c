#include "application/couriers.h"

#include "application/report.h"
#include "application/request.h"
#include "application/targets.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/reasons.h"
#include "meta/values.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/marks.h"
#include "shared/hybrid/names.h"
#include "shared/hybrid/settings.h"
#include "shared/hybrid/templates.h"
#include "shared/hybrid/wrappers.h"

const struct cor_index appl_wrappers_by_source = {
    .field = ANNOTATION_FIELD(HYB_SOURCE_OBJECT),
    .spans_namespaces = true,
};

bool appl_is_source_of(const json_t *payload, const json_t *wrapper)
{
    cor_auto_free char *key = hyb_key_new(payload);
    return cor_is_kind(payload, &kind_application) &&
           cor_str_equal(key, cor_annotation(wrapper, HYB_SOURCE_OBJECT));
}

/* Where a wrapper has the Application that it names; past its last payload if it has not. */
static size_t position_of_copy(const json_t *wrapper)
{
    size_t position = 0;
    while (position < hyb_payload_count(wrapper) &&
           !appl_is_source_of(hyb_payload_at(wrapper, position), wrapper))
        position++;
    return position;
}

bool appl_is_courier(const json_t *wrapper)
{
    return !hyb_host_of(wrapper) && position_of_copy(wrapper) < hyb_payload_count(wrapper);
}

/* The couriers of the Application at `key`, of both kinds, oldest first. */
static json_t *couriers_new(const struct cor_view *view, struct cor_key key)
{
    cor_auto_free char *source = cor_format("%s/%s", key.ns, key.name);
    json_t *couriers = cor_array_new();
    hyb_each_wrapper_kind (kind) {
        cor_each (wrapper, hyb_find(view, kind, &appl_wrappers_by_source, "", source)) {
            if (appl_is_courier(wrapper) && !cor_is_deleting(wrapper))
                cor_list_add(couriers, wrapper);
        }
    }
    cor_list_sort(couriers, cor_compare_age);
    return couriers;
}

static json_t *copy_new(const struct cor_view *view, const json_t *app, struct cor_error *err)
{
    json_t *copy = hyb_captured_new(app, err);
    if (!copy)
        return NULL;

    cor_set_annotation(copy, HYB_DISCOVERY, HYB_ENABLED);
    if (hyb_is_trusted(view, cor_namespace(app)))
        cor_set_annotation(copy, HYB_DISCOVERY_CLUSTER_SCOPED,
                           cor_annotation(app, HYB_DISCOVERY_CLUSTER_SCOPED));

    /* Or the components would be collected with the copy when discovery ends. */
    cor_unset(copy, "spec", "addOwnerRef");
    return copy;
}

static bool is_same_copy(const json_t *a, const json_t *b)
{
    return hyb_same_payload(a, b) && meta_agree_on_annotation(a, b, HYB_DISCOVERY) &&
           meta_agree_on_annotation(a, b, HYB_DISCOVERY_CLUSTER_SCOPED);
}

static void plan_update(const json_t *courier, const json_t *copy, struct cor_plan *plan)
{
    size_t position = position_of_copy(courier);
    const json_t *old_copy = hyb_payload_at(courier, position);
    json_auto_t *want = cor_copy(courier);
    if (!is_same_copy(old_copy, copy)) {
        hyb_set_payload(want, position, copy);
        cor_each_member (label, value, cor_labels(old_copy))
            cor_set_label(want, label, NULL);
    }
    cor_set_all(want, cor_labels(copy), "metadata", "labels");
    cor_plan_update(plan, courier, want, "it differs from the Application");
}

static bool is_leaving(const json_t *wrapper, const json_t *successor)
{
    return cor_is_deleting(wrapper) &&
           meta_agree_on_annotation(wrapper, successor, HYB_SOURCE_OBJECT);
}

static void plan_creation(const struct cor_view *view, const struct cor_kind *kind, const char *ns,
                          const json_t *copy, struct cor_plan *plan)
{
    cor_auto_free char *prefix = cor_format("%s-", cor_name(copy));
    cor_auto_free char *source = hyb_key_new(copy);
    json_auto_t *want = hyb_wrapper_new(kind, ns, prefix, copy, copy);
    cor_set_all(want, cor_labels(copy), "metadata", "labels");
    cor_set_annotation(want, HYB_SOURCE_OBJECT, source);

    /* One of its own that is still being deleted keeps the name, and is waited for. */
    if (!is_leaving(cor_view_get(view, kind, cor_key_of(want)), want))
        hyb_avoid_name_clash(view, want, copy, false);

    const json_t *namesake = cor_view_get(view, kind, cor_key_of(want));
    if (!namesake) {
        cor_plan_create(plan, want, "the cluster lacks the Application");
    } else if (!is_leaving(namesake, want)) {
        struct cor_error err;
        cor_fail(&err, COR_E_NOT_OURS, "%s '%s' exists and does not carry this Application",
                 kind->name, cor_name(want));
        cor_blame(&err, HYB_NAME_CONFLICT);
        cor_plan_fail(plan, &err);
    }
}

/* Keeps the oldest courier in each of the `lacking` namespaces, and strikes that one off. */
static void plan_existing(const json_t *couriers, const json_t *copy, json_t *lacking,
                          struct cor_plan *plan)
{
    cor_each (courier, couriers) {
        const char *ns = cor_namespace(courier);
        cor_plan_group(plan, ns, APPL_FOR_CLUSTER);
        if (cor_has(lacking, ns))
            plan_update(courier, copy, plan);
        else
            cor_plan_delete(plan, courier, COR_BACKGROUND, "the cluster has no need of it");
        cor_unset(lacking, ns);
    }
}

static void plan_missing(const struct cor_view *view, const json_t *copy, const json_t *lacking,
                         struct cor_plan *plan)
{
    const struct cor_kind *kind = hyb_wrapper_kind(view);
    struct cor_error err;
    if (!hyb_check_wrappers(view, &err)) {
        cor_plan_refuse(plan, 0, &err);
        return;
    }
    cor_each_member (ns, value, lacking) {
        cor_plan_group(plan, ns, APPL_FOR_CLUSTER);
        plan_creation(view, kind, ns, copy, plan);
    }
}

void appl_plan_couriers(const struct cor_view *view, struct cor_key key, const json_t *app,
                        struct cor_plan *plan)
{
    json_auto_t *lacking = appl_targets_new(view, app, plan);
    if (!lacking)
        return; /* A slip in the target must not withdraw the Application from every cluster. */

    struct cor_error err;
    json_auto_t *copy = app ? copy_new(view, app, &err) : NULL;
    if (app && !copy) {
        cor_plan_refuse(plan, 0, &err);
        return;
    }

    json_auto_t *couriers = couriers_new(view, key);
    plan_existing(couriers, copy, lacking, plan);
    if (appl_is_discovering(app))
        plan_missing(view, copy, lacking, plan);
}
