#include "coracle/appservice.h"
#include "shared/hybrid/hybrid.h"

#include <coracle/names.h>

#include <ctype.h>
#include <string.h>

static const struct cor_flag kinds_flag = {
    .name = HYB_FLAG_KINDS,
    .value_name = "KIND.GROUP,...",
    .help = "Further kinds that hybrid applications may hold",
};

static const struct cor_flag trusted_flag = {
    .name = HYB_FLAG_TRUSTED,
    .value_name = "NAME,...",
    .help = "Namespaces whose hybrid applications may reach others; * for all",
};

static const struct cor_flag wrapper_flag = {
    .name = HYB_FLAG_WRAPPER,
    .choices = COR_STRINGS("auto", "manifestwork", "deployable"),
    .fallback = "auto",
    .help = "The kind that carries objects to managed clusters",
};

const struct cor_flag *const hyb_flags[] = {&kinds_flag, &trusted_flag, &wrapper_flag, NULL};

static const struct cor_kind *const default_kinds[] = {
    &cor_kind_config_map,
    &cor_kind_secret,
    &cor_kind_service,
    &cor_kind_service_account,
    &cor_kind_persistent_volume_claim,
    &kind_deployment,
    &kind_stateful_set,
    &kind_daemon_set,
    &cor_kind_job,
    &cor_kind_cron_job,
    &cor_kind_ingress,
    &cor_kind_horizontal_pod_autoscaler,
    &cor_kind_pod_disruption_budget,
    &kind_virtual_machine,
    &kind_app_service,
};

static bool check_trusted(const struct cor_setup *setup, struct cor_error *err)
{
    json_auto_t *trusted = meta_items_new(cor_setup_setting(setup, HYB_FLAG_TRUSTED));
    cor_each_member (ns, unused, trusted) {
        if (!cor_is_dns_label(ns) && !cor_str_equal(ns, "*"))
            return cor_fail(err, COR_E_INVALID, HYB_FLAG_TRUSTED ": '%s' is not a namespace", ns);
    }
    return true;
}

static bool is_kind_name(const char *name)
{
    size_t len = 0;
    while (isalnum((unsigned char)name[len]))
        len++;
    return isupper((unsigned char)*name) && !name[len];
}

static const struct cor_kind *parse_kind(struct cor_setup *setup, const char *text,
                                         struct cor_error *err)
{
    const char *dot = strchr(text, '.');
    const char *group = dot ? dot + 1 : "";
    cor_auto_free char *name = cor_format("%.*s", (int)strcspn(text, "."), text);
    if (!is_kind_name(name) || (dot && !cor_is_dns_subdomain(group))) {
        cor_fail(err, COR_E_INVALID,
                 HYB_FLAG_KINDS ": '%s' is not a kind such as 'Pod' or 'Route.example.com'", text);
        return NULL;
    }
    const struct cor_kind *kind = cor_setup_kind(setup, group, name);

    /* The plural of Endpoints cannot be guessed. */
    return cor_kind_equal(kind, &cor_kind_endpoints) ? &cor_kind_endpoints : kind;
}

/* A trusted namespace's applications may have their objects in any other. */
static void list_kind(struct cor_setup *setup, struct cor_watch watch, const struct cor_kind *kind)
{
    watch.kind = kind;
    watch.is_optional = true;
    watch.is_dispensable = kind == &kind_app_service; /* The roles of 0.1 leave it out. */
    watch.is_cluster_wide = cor_setup_setting(setup, HYB_FLAG_TRUSTED);
    if (!hyb_is_own_kind(kind))
        cor_setup_watch(setup, &watch);
}

bool hyb_configure(struct cor_setup *setup, const struct cor_watch *model, struct cor_error *err)
{
    for (size_t i = 0; i < COR_COUNT(default_kinds); i++)
        list_kind(setup, *model, default_kinds[i]);

    json_auto_t *added = meta_items_new(cor_setup_setting(setup, HYB_FLAG_KINDS));
    cor_each_member (text, unused, added) {
        const struct cor_kind *kind = parse_kind(setup, text, err);
        if (!kind)
            return false;
        list_kind(setup, *model, kind);
    }
    return check_trusted(setup, err);
}

const struct cor_kind *hyb_next_listed_kind(const struct cor_view *view, size_t *position)
{
    const struct cor_kind *kind;
    do
        kind = cor_view_kind(view, (*position)++);
    while (kind && hyb_is_own_kind(kind));
    return kind;
}

const struct cor_kind *hyb_listed_kind_of(const struct cor_view *view, const json_t *object)
{
    const struct cor_kind *kind;
    for (size_t i = 0; (kind = cor_view_kind(view, i)); i++) {
        if (cor_is_kind(object, kind))
            return hyb_is_own_kind(kind) ? NULL : kind;
    }
    return NULL;
}

json_t *hyb_trusted_new(const struct cor_view *view)
{
    return meta_items_new(cor_view_setting(view, HYB_FLAG_TRUSTED));
}

bool hyb_is_trusted(const struct cor_view *view, const char *ns)
{
    json_auto_t *trusted = hyb_trusted_new(view);
    return cor_has(trusted, "*") || cor_has(trusted, ns);
}

static bool check_listed(const struct cor_kind *kind, struct cor_error *err)
{
    if (!kind)
        hyb_fail(err, HYB_KIND_NOT_ALLOWED, "its kind is not listed: see " HYB_FLAG_KINDS);
    return kind != NULL;
}

static bool check_untrusted(const struct cor_view *view, const char *requester,
                            const struct cor_kind *kind, const char *ns, struct cor_error *err)
{
    /*
     * Ask discovery about the version that we watch. With the object's own, a tenant could make a
     * version up, and so hide that the kind is cluster-scoped.
     */
    struct cor_served_kind served = {.is_namespaced = true};
    if (hyb_is_served(view, kind) &&
        !cor_view_discover(view, cor_view_api_version(view, kind), kind->name, &served, err))
        return cor_blame(err, HYB_UNKNOWN_KIND);

    if (cor_str_equal(kind->group, "rbac.authorization.k8s.io") || !served.is_namespaced)
        return hyb_fail(err, HYB_KIND_NOT_ALLOWED, "only a trusted namespace may use kind '%s'",
                        kind->name);
    if (!cor_str_equal(ns, requester))
        return hyb_fail(err, HYB_CROSS_NAMESPACE, "only a trusted namespace may reach outside '%s'",
                        requester);
    return true;
}

const struct cor_kind *hyb_check_hub(const struct cor_view *view, const char *requester,
                                     const json_t *object, const char *ns,
                                     struct cor_served_kind *served, struct cor_error *err)
{
    const struct cor_kind *kind = hyb_listed_kind_of(view, object);
    if (!check_listed(kind, err))
        return NULL;
    if (!hyb_is_trusted(view, requester) && !check_untrusted(view, requester, kind, ns, err))
        return NULL;
    return hyb_discover(view, object, served, err) ? kind : NULL;
}

bool hyb_check_payload(const struct cor_view *view, const char *requester, const json_t *object,
                       const char *ns, struct cor_error *err)
{
    if (hyb_is_trusted(view, requester))
        return true;
    const struct cor_kind *kind = hyb_listed_kind_of(view, object);
    return check_listed(kind, err) && check_untrusted(view, requester, kind, ns, err);
}

bool hyb_check_capture(const struct cor_view *view, const char *requester, const json_t *object,
                       struct cor_error *err)
{
    return !cor_is_kind(object, &cor_kind_secret) || hyb_is_trusted(view, requester) ||
           hyb_fail(err, HYB_SECRET_NOT_CAPTURED,
                    "only a trusted namespace may copy a Secret into a Deployable");
}

/*
 * For a ThirdParty AppService, Coracle writes Endpoints with the addresses in its spec. A tenant
 * could aim those at anybody's pods.
 */
bool hyb_check_content(const struct cor_view *view, const char *requester, const json_t *object,
                       struct cor_error *err)
{
    bool is_third_party =
        cor_is_kind(object, &kind_app_service) && app_service_is_third_party(object);
    return !is_third_party || hyb_is_trusted(view, requester) ||
           hyb_fail(err, HYB_KIND_NOT_ALLOWED,
                    "only a trusted namespace may deploy a ThirdParty AppService");
}
