/* A Site is a page of HTML. It keeps a ConfigMap with the page, and a Deployment that serves it. */
#include <coracle/program.h>

static const struct cor_kind site_kind =
    COR_KIND("example.com", "v1", "Site", "sites", .has_status = true);

static const char server[] =
    "spec:\n"
    "  replicas: $replicas\n"
    "  selector: {matchLabels: {example.com/site: $uid}}\n"
    "  template:\n"
    "    metadata: {labels: {example.com/site: $uid}}\n"
    "    spec:\n"
    "      volumes: [{name: page, configMap: {name: $name}}]\n"
    "      containers:\n"
    "      - {name: nginx, image: 'nginx:stable',\n"
    "         volumeMounts: [{name: page, mountPath: /usr/share/nginx/html}]}\n";

static bool reconcile(const struct cor_view *view, const json_t *site, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view;
    const char *name = cor_name(site), *uid = cor_uid(site);
    const char *html = cor_get_str(site, "spec", "html");
    int64_t replicas = cor_get_int(site, 1, "spec", "replicas");
    if (!html)
        return cor_fail(err, COR_E_INVALID, "'spec.html' must be a string");
    if (cor_has(site, "spec", "replicas") && cor_get_int(site, -1, "spec", "replicas") < 0)
        return cor_fail(err, COR_E_INVALID, "'spec.replicas' must be 0 or more");
    cor_plan_child(plan, &cor_kind_config_map, name, "data: {index.html: $html}", html);
    cor_plan_child(plan, &cor_kind_deployment, name, server, replicas, uid, name);
    return true;
}

static void report(const struct cor_view *view, const json_t *site, struct cor_plan *plan)
{
    const json_t *deployment = cor_view_child(view, &cor_kind_deployment, site, cor_name(site));
    int64_t pods = cor_get_int(deployment, 0, "status", "readyReplicas");
    struct cor_health health = {.state = pods ? COR_HEALTH_HEALTHY : COR_HEALTH_PROGRESSING};
    cor_set_int(cor_plan_status(plan), pods, "readyReplicas");
    cor_plan_set_health(plan, health, pods ? "Serving" : "NoPods");
}

static const struct cor_controller site_controller = {
    .name = "site",
    .primary = COR_FOR(&site_kind, "spec"),
    .watches = COR_WATCHES(COR_OWNS(&cor_kind_config_map, "data[index.html]"),
                           COR_OWNS(&cor_kind_deployment, "spec", "status.readyReplicas")),
    .reconcile_object = reconcile,
    .report = report,
};

int main(int argc, char **argv)
{
    const struct cor_program program = {.name = "sites",
                                        .version = "1.0.0",
                                        .summary = "Serves the page that each Site holds.",
                                        .controllers = COR_CONTROLLERS(&site_controller)};
    return cor_main(&program, argc, argv);
}
