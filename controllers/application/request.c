#include "application/request.h"

#include "hybrid/keys.h"
#include "shared/hybrid/applications.h"
#include "shared/hybrid/settings.h"

bool appl_is_discovering(const json_t *app)
{
    return cor_str_equal(cor_annotation(app, HYB_DISCOVERY), HYB_ENABLED) && !cor_is_deleting(app);
}

bool appl_asks_for_all_namespaces(const json_t *app)
{
    return cor_str_equal(cor_annotation(app, HYB_DISCOVERY_CLUSTER_SCOPED), "true");
}

bool appl_spans_namespaces(const struct cor_view *view, const json_t *app)
{
    return appl_asks_for_all_namespaces(app) && hyb_is_trusted(view, cor_namespace(app));
}

bool appl_is_ours(const json_t *app)
{
    return cor_annotation(app, HYB_DISCOVERY) || hyb_holds_hdpls(app);
}
