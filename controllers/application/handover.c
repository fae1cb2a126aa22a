#include "application/handover.h"

#include "application/request.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/clusters.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/names.h"
#include "shared/hybrid/wrappers.h"

/* No namespace can have this name, so the group is apart from those of the clusters. */
#define GROUP "(handover)"

static bool asks_for_assembler(const json_t *app)
{
    return appl_is_discovering(app) &&
           cor_str_equal(cor_annotation(app, HYB_CREATE_ASSEMBLER), "true");
}

static bool has_assembler(const struct cor_view *view, const json_t *app)
{
    return hyb_get(view, &kind_application_assembler, cor_key_of(app)) != NULL;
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
    if (!asks_for_assembler(app) || has_assembler(view, app))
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
    if (!asks_for_assembler(app) || !has_assembler(view, app))
        return false;

    json_auto_t *want = cor_copy(app);
    cor_set_annotation(want, HYB_DISCOVERY, HYB_COMPLETED);
    cor_set_annotation(want, HYB_CREATE_ASSEMBLER, HYB_COMPLETED);
    return cor_plan_update(plan, app, want, "its assembler exists");
}
