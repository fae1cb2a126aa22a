/* Copies a Secret to the namespaces that it selects, if they accept copies from its own. */
#include "replicator.h"

#define COPY_TO "replicator.example.com/to"           /* on a Secret: a selector of namespaces */
#define ACCEPTS "from.replicator.example.com/%s=true" /* on those: one label for each sender */

static void ensure_copy(struct cor_plan *plan, const json_t *secret, const char *ns)
{
    json_auto_t *copy = cor_child_new(secret, &cor_kind_secret, cor_name(secret));
    cor_set_str(copy, ns, "metadata", "namespace");
    cor_set(copy, cor_get(secret, "type"), "type");
    cor_set(copy, cor_get(secret, "data"), "data");
    cor_plan_group(plan, ns, 0); /* A failure in one namespace holds up no other. */
    cor_plan_ensure(plan, copy);
}

static bool reconcile(const struct cor_view *view, const json_t *secret, struct cor_plan *plan,
                      struct cor_error *err)
{
    const char *to = cor_annotation(secret, COPY_TO);
    if (to) {
        cor_auto_free char *both = cor_format(ACCEPTS ",%s", cor_namespace(secret), to);
        cor_auto(cor_selector) targets = cor_selector_parse(both, err);
        if (!targets)
            return cor_wrap(err, "annotation '%s'", COPY_TO);
        cor_each (ns, cor_view_select_names(view, &cor_kind_namespace, "", targets))
            ensure_copy(plan, secret, cor_as_str(ns));
    }
    cor_plan_group(plan, "", 0);
    cor_plan_prune_rest(plan, &cor_kind_secret, "it is no longer wanted");
    return true;
}

static void report(const struct cor_view *view, const json_t *secret, struct cor_plan *plan)
{
    (void)secret;
    cor_auto_free char *failures = cor_view_failures_new(view, NULL, NULL);
    if (*failures)
        cor_plan_warn(plan, "NotReplicated", "%s", failures);
}

static const struct cor_watch namespaces = {
    .kind = &cor_kind_namespace,
    .indexes = COR_INDEXES(&cor_index_labels),
};

const struct cor_controller replicator_controller = {
    .name = "secret",
    .primary =
        COR_OWNS_BY_LABEL(&cor_kind_secret, "type", "data", ("metadata.annotations[" COPY_TO "]")),
    .watches = COR_WATCHES(&namespaces),
    .reconcile_object = reconcile,
    .report = report,
};
