#include "shared/hybrid/settings.h"

#include "builtin/kinds.h"
#include "coracle/appservice.h"
#include "hybrid/kinds.h"
#include "meta/values.h"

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
    &kind_config_map,
    &kind_secret,
    &kind_service,
    &kind_service_account,
    &kind_persistent_volume_claim,
    &kind_deployment,
    &kind_stateful_set,
    &kind_daemon_set,
    &kind_job,
    &kind_cron_job,
    &kind_ingress,
    &kind_horizontal_pod_autoscaler,
    &kind_pod_disruption_budget,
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
    return cor_kind_equal(kind, &kind_endpoints) ? &kind_endpoints : kind; /* its plural */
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

const struct cor_kind *hyb_listed_kind_at(const struct cor_view *view, size_t index)
{
    const struct cor_kind *kind;
    for (size_t i = 0; (kind = cor_view_kind(view, i)); i++) {
        if (!hyb_is_own_kind(kind) && index-- == 0)
            break;
    }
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
