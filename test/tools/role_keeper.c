/*
 * An operator whose children are cluster-scoped and owned by label, for test_cluster_children.py.
 * A ConfigMap with the label below gets a ClusterRole for each of its keys, labelled with the
 * value. If that is "misspelt", the role and a ServiceAccount get a field that the server does not
 * know.
 */
#include <coracle/program.h>

static bool reconcile(const struct cor_view *view, const json_t *map, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)err;
    cor_each_member (name, value, cor_get(map, "data")) {
        const char *rulez = cor_is(value, "misspelt") ? "none" : NULL;
        cor_plan_child(plan, &cor_kind_cluster_role, name,
                       "{metadata: {labels: {value: $value}}, rulez: $rulez}", value, rulez);
        if (rulez)
            cor_plan_child(plan, &cor_kind_service_account, name, "rulez: $rulez", rulez);
    }
    cor_plan_prune_rest(plan, &cor_kind_cluster_role, "its key is gone");
    return true;
}

static const struct cor_controller controller = {
    .name = "roles",
    .primary = &(const struct cor_watch){.kind = &cor_kind_config_map,
                                         .selector = "test.io/roles",
                                         .fields = COR_STRINGS("data")},
    .watches = COR_WATCHES(COR_OWNS_BY_LABEL(&cor_kind_cluster_role, "rules", "rulez"),
                           COR_OWNS(&cor_kind_service_account, "rulez")),
    .reconcile_object = reconcile,
};

int main(int argc, char **argv)
{
    const struct cor_program program = {
        .name = "role-keeper",
        .version = "1",
        .summary = "Keeps ClusterRoles.",
        .controllers = COR_CONTROLLERS(&controller),
    };
    return cor_main(&program, argc, argv);
}
