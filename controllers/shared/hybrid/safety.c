#include "shared/hybrid/safety.h"

#include "builtin/kinds.h"
#include "coracle/appservice.h"
#include "hybrid/reasons.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/settings.h"

static bool check_listed(const struct cor_kind *kind, struct cor_error *err)
{
    if (!kind)
        hyb_fail(err, HYB_KIND_NOT_ALLOWED, "its kind is not listed: see " HYB_FLAG_KINDS);
    return kind != NULL;
}

static bool check_untrusted(const struct cor_view *view, const char *requester,
                            const struct cor_kind *kind, const char *ns, struct cor_error *err)
{
    /* The version that is watched is asked for, so that a made-up one cannot hide the scope. */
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
    return !cor_is_kind(object, &kind_secret) || hyb_is_trusted(view, requester) ||
           hyb_fail(err, HYB_SECRET_NOT_CAPTURED,
                    "only a trusted namespace may copy a Secret into a Deployable");
}

/* Such a service has Endpoints written for it, which a tenant could aim at anybody's pods. */
bool hyb_check_content(const struct cor_view *view, const char *requester, const json_t *object,
                       struct cor_error *err)
{
    bool is_third_party =
        cor_is_kind(object, &kind_app_service) && app_service_is_third_party(object);
    return !is_third_party || hyb_is_trusted(view, requester) ||
           hyb_fail(err, HYB_KIND_NOT_ALLOWED,
                    "only a trusted namespace may deploy a ThirdParty AppService");
}
