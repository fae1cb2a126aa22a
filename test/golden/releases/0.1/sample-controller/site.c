/* A Site is a page of HTML. It keeps a ConfigMap with the page, and a Deployment that serves it. */
#include "site.h"

#define KIND(of, kind, kinds)                                                                      \
    .group = (of), .name = (kind), .plural = (kinds), .versions = COR_STRINGS("v1")
const struct cor_kind site_kind = {KIND("example.com", "Site", "sites"), .has_status = true};
const struct cor_kind config_map_kind = {KIND("", "ConfigMap", "configmaps")};
const struct cor_kind deployment_kind = {KIND("apps", "Deployment", "deployments")};

static json_t *page_new(const json_t *site)
{
    json_t *page = cor_child_new(site, &config_map_kind, cor_name(site));
    cor_set(page, cor_get(site, "spec", "html"), "data", "index.html");
    return page;
}

static json_t *server_new(const json_t *site)
{
    json_t *server = cor_child_new(site, &deployment_kind, cor_name(site));
    cor_set_int(server, cor_get_int(site, 1, "spec", "replicas"), "spec", "replicas");
    cor_set_str(server, cor_uid(site), "spec", "selector", "matchLabels", "example.com/site");
    json_t *pod = cor_edit_object(server, "spec", "template");
    cor_set_label(pod, "example.com/site", cor_uid(site));

    json_t *volume = cor_object_new(), *mount = cor_object_new(), *container = cor_object_new();
    cor_set_str(volume, "page", "name");
    cor_set_str(volume, cor_name(site), "configMap", "name");
    cor_set_str(mount, "page", "name");
    cor_set_str(mount, "/usr/share/nginx/html", "mountPath");
    cor_set_str(container, "nginx", "name");
    cor_set_str(container, "nginx:stable", "image");
    cor_push(container, mount, "volumeMounts");
    cor_push(pod, container, "spec", "containers");
    cor_push(pod, volume, "spec", "volumes");
    return server;
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *site = cor_view_get(view, &site_kind, key);
    if (!site || cor_is_deleting(site))
        return true; /* The garbage collector follows the children's owner references. */
    if (!cor_get_str(site, "spec", "html"))
        return cor_fail(err, COR_E_INVALID, "'spec.html' must be a string");
    if (cor_has(site, "spec", "replicas") && cor_get_int(site, -1, "spec", "replicas") < 0)
        return cor_fail(err, COR_E_INVALID, "'spec.replicas' must be 0 or more");

    json_auto_t *page = page_new(site);
    json_auto_t *server = server_new(site);
    cor_plan_ensure(plan, page);
    cor_plan_ensure(plan, server);
    return true;
}

static void report(const struct cor_view *view, const json_t *site, struct cor_plan *plan)
{
    const json_t *server = cor_view_child(view, &deployment_kind, site, cor_name(site));
    int64_t pods = cor_get_int(server, 0, "status", "readyReplicas");
    cor_set_int(cor_plan_status(plan), pods, "readyReplicas");

    cor_auto_free char *failures = cor_view_failures_new(view, NULL, NULL);
    const char *trouble = *failures ? "Failed" : pods == 0 ? "NoPods" : NULL;
    struct cor_condition ready = {.type = "Ready", .status = trouble ? "False" : "True"};
    ready.reason = trouble ?: "Serving";
    ready.message = failures;
    cor_plan_set_condition(plan, ready);
}

static const struct cor_watch sites = {
    .kind = &site_kind,
    .access = COR_UPDATE_STATUS,
    .fields = COR_STRINGS("spec", "status"),
};

static const struct cor_watch pages = {
    .kind = &config_map_kind,
    .access = COR_READ | COR_CREATE | COR_UPDATE,
    .fields = COR_STRINGS(COR_CHILD_FIELDS, "data[index.html]"),
    .is_owned = true,
};

static const struct cor_watch servers = {
    .kind = &deployment_kind,
    .access = COR_READ | COR_CREATE | COR_UPDATE,
    .fields = COR_STRINGS(COR_CHILD_FIELDS, "spec", "status.readyReplicas"),
    .is_owned = true,
};

const struct cor_controller site_controller = {
    .name = "site",
    .primary = &sites,
    .watches = COR_WATCHES(&pages, &servers),
    .reconcile = reconcile,
    .report = report,
};
