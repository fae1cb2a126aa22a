#include "assembler/wake.h"

#include "assembler/report.h"

#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/settings.h"

static const struct cor_index by_phase = {.field = "status.phase"};
static const struct cor_index by_hdpl = {.field = "status.hybridDeployables.name"};
static const struct cor_index by_object = {.field = "spec.hubComponents.name"};
static const struct cor_index all_by_object = {
    .field = "spec.hubComponents.name",
    .spans_namespaces = true,
};
static const struct cor_index all_by_phase = {
    .field = "status.phase",
    .spans_namespaces = true,
};
static const struct cor_index all_by_wrapper = {
    .field = "spec.managedClustersComponents.components.name",
    .spans_namespaces = true,
};

const struct cor_index *const asm_assembler_indexes[] = {
    &by_phase, &by_hdpl, &by_object, &all_by_phase, &all_by_object, &all_by_wrapper, NULL,
};

static const json_t *find(const struct cor_view *view, const struct cor_index *index,
                          const char *ns, const char *value)
{
    return cor_view_find(view, &kind_application_assembler, index, ns, value);
}

/* One whose new status is still being written is missed here, and looks again by itself. */
static void wake_unfinished(const struct cor_view *view, const struct cor_index *index,
                            const char *ns, struct cor_wakeups *wakeups)
{
    hyb_wake_each(wakeups, find(view, index, ns, ""));
    hyb_wake_each(wakeups, find(view, index, ns, ASM_FAILED));
}

void asm_wake_for_hdpl(const struct cor_view *view, const json_t *hdpl, struct cor_wakeups *wakeups)
{
    hyb_wake_each(wakeups, find(view, &by_hdpl, cor_namespace(hdpl), cor_name(hdpl)));
    wake_unfinished(view, &by_phase, cor_namespace(hdpl), wakeups);
}

void asm_wake_for_rule(const struct cor_view *view, const json_t *rule, struct cor_wakeups *wakeups)
{
    wake_unfinished(view, &by_phase, cor_namespace(rule), wakeups);
}

void asm_wake_for_cluster(const struct cor_view *view, const json_t *cluster,
                          struct cor_wakeups *wakeups)
{
    wake_unfinished(view, &all_by_phase, cor_namespace(cluster), wakeups);
}

/* Only its own namespace and the trusted ones may use an object. */
void asm_wake_for_object(const struct cor_view *view, const json_t *object,
                         struct cor_wakeups *wakeups)
{
    json_auto_t *namespaces = hyb_trusted_new(view);
    if (cor_has(namespaces, "*")) {
        hyb_wake_each(wakeups, find(view, &all_by_object, "", cor_name(object)));
        return;
    }
    meta_add_key(namespaces, cor_namespace(object));
    cor_each_member (ns, unused, namespaces)
        hyb_wake_each(wakeups, find(view, &by_object, ns, cor_name(object)));
}

void asm_wake_for_wrapper(const struct cor_view *view, const json_t *wrapper,
                          struct cor_wakeups *wakeups)
{
    hyb_wake_each(wakeups, find(view, &all_by_wrapper, "", cor_name(wrapper)));
}
