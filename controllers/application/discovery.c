#include "application/internal.h"

bool appl_is_discovering(const json_t *app)
{
    return hyb_discovery_is(app, HYB_ENABLED) && !cor_is_deleting(app);
}

bool appl_is_ours(const json_t *app)
{
    return cor_annotation(app, HYB_DISCOVERY) || hyb_holds_hdpls(app);
}

/* The wrappers that take an Application to its clusters. */

json_t *appl_copy_new(const struct cor_view *view, const json_t *app, struct cor_error *err)
{
    json_t *copy = hyb_captured_new(app, err);
    if (!copy)
        return NULL;

    cor_set_annotation(copy, HYB_DISCOVERY, HYB_ENABLED);
    if (hyb_is_trusted(view, cor_namespace(app)))
        cor_set_annotation(copy, HYB_DISCOVERY_CLUSTER_SCOPED,
                           cor_annotation(app, HYB_DISCOVERY_CLUSTER_SCOPED));

    /*
     * With this set, the copy would own the components in the cluster. When discovery ends and the
     * copy is deleted, the garbage collector would delete them too.
     */
    cor_unset(copy, "spec", "addOwnerRef");
    return copy;
}

static void plan_update(const json_t *wrapper, const json_t *copy, struct cor_plan *plan)
{
    size_t position = hyb_application_position(wrapper);
    const json_t *old_copy = hyb_payload_at(wrapper, position);
    json_auto_t *want = cor_copy(wrapper);
    if (!appl_is_same_copy(old_copy, copy)) {
        hyb_set_payload(want, position, copy);
        cor_each_member (label, value, cor_labels(old_copy))
            cor_set_label(want, label, NULL);
    }
    cor_set_all(want, cor_labels(copy), "metadata", "labels");
    cor_plan_update(plan, wrapper, want, "it differs from the Application");
}

static bool is_being_deleted(const json_t *wrapper, const json_t *successor)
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

    /* If our earlier wrapper is still being deleted, wait for its name. Do not take another. */
    if (!is_being_deleted(cor_view_get(view, kind, cor_key_of(want)), want))
        hyb_avoid_name_clash(view, want, copy, false);

    const json_t *existing = cor_view_get(view, kind, cor_key_of(want));
    if (!existing) {
        cor_plan_create(plan, want, "the cluster lacks the Application");
    } else if (!is_being_deleted(existing, want)) {
        struct cor_error err;
        cor_fail(&err, COR_E_NOT_OURS, "%s '%s' exists and does not carry this Application",
                 kind->name, cor_name(want));
        cor_blame(&err, HYB_NAME_CONFLICT);
        cor_plan_fail(plan, &err);
    }
}

bool appl_plan_wrappers(const struct cor_view *view, struct cor_key key, const json_t *app,
                        const json_t *targets, struct cor_plan *plan, struct cor_error *err)
{
    json_auto_t *copy = app ? appl_copy_new(view, app, err) : NULL;
    if (app && !copy)
        return false;

    /*
     * A target whose only wrapper is up to date is taken out of `counts`, so that it is not parsed.
     */
    json_auto_t *counts = appl_wrapper_counts_new(view, key);
    json_auto_t *settled = appl_settled_new(view, copy, counts, APPL_SENT);
    json_auto_t *missing = cor_object_new();
    cor_each_member (ns, unused, targets) {
        if (cor_has(settled, ns))
            cor_unset(counts, ns);
        else
            meta_add_key(missing, ns);
    }

    /* The oldest wrapper in each target's namespace stays. */
    json_auto_t *wrappers = appl_wrappers_new(view, key, counts);
    cor_each (wrapper, wrappers) {
        const char *ns = cor_namespace(wrapper);
        cor_plan_group(plan, ns, APPL_FOR_CLUSTER);
        if (cor_has(missing, ns))
            plan_update(wrapper, copy, plan);
        else
            cor_plan_delete(plan, wrapper, COR_BACKGROUND, "the cluster has no need of it");
        cor_unset(missing, ns);
    }

    if (appl_is_discovering(app) && !hyb_check_wrappers(view, err))
        return false;
    cor_each_member (ns, unused, missing) {
        cor_plan_group(plan, ns, APPL_FOR_CLUSTER);
        plan_creation(view, hyb_wrapper_kind(view), ns, copy, plan);
    }
    return true;
}

/* Handing the components to an assembler. */

/* No namespace can have this name, so the group is apart from those of the clusters. */
#define GROUP "(handover)"

static bool asks_for_assembler(const json_t *app)
{
    return appl_is_discovering(app) &&
           cor_str_equal(cor_annotation(app, HYB_CREATE_ASSEMBLER), "true");
}

/* The cluster that a wrapper is for, as an assembler names it. */
static char *cluster_name_new(const struct cor_view *view, const json_t *ref)
{
    const json_t *cluster = hyb_cluster_in(view, cor_get_str(ref, "namespace"));
    return *cor_namespace(cluster) ? hyb_key_new(cluster) : cor_str_copy(cor_name(cluster));
}

static json_t *assembler_new(const struct cor_view *view, const json_t *app,
                             const json_t *components)
{
    json_t *assembler = hyb_object_new(&kind_application_assembler, cor_key_of(app));
    json_auto_t *by_cluster = cor_object_new();
    cor_each (ref, components) {
        if (hyb_wrapper_kind_of(ref)) {
            cor_auto_free char *cluster = cluster_name_new(view, ref);
            cor_set_str(by_cluster, cluster, cluster, "cluster");
            cor_append(by_cluster, ref, cluster, "components");
        } else {
            cor_append(assembler, ref, "spec", "hubComponents");
        }
    }

    json_auto_t *entries = meta_sorted_values_new(by_cluster);
    cor_append_all(assembler, entries, "spec", "managedClustersComponents");
    return assembler;
}

void appl_plan_assembler(const struct cor_view *view, const json_t *app, const json_t *components,
                         struct cor_plan *plan)
{
    if (!asks_for_assembler(app) || hyb_get(view, &kind_application_assembler, cor_key_of(app)))
        return;

    cor_plan_group(plan, GROUP, 0);
    if (!hyb_is_served(view, &kind_application_assembler)) {
        struct cor_error err;
        hyb_fail_unserved(&err, &kind_application_assembler);
        cor_plan_fail(plan, &err);
    } else if (cor_len(components) > 0) {
        json_auto_t *assembler = assembler_new(view, app, components);
        cor_plan_create(plan, assembler, "the Application asks for one");
    }
}

bool appl_plan_completion(const struct cor_view *view, const json_t *app, struct cor_plan *plan)
{
    if (!asks_for_assembler(app) || !hyb_get(view, &kind_application_assembler, cor_key_of(app)))
        return false;

    json_auto_t *want = cor_copy(app);
    cor_set_annotation(want, HYB_DISCOVERY, HYB_COMPLETED);
    cor_set_annotation(want, HYB_CREATE_ASSEMBLER, HYB_COMPLETED);
    return cor_plan_update(plan, app, want, "its assembler exists");
}
