#include "application/request.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/settings.h"

#include <string.h>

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
    const struct cor_kind *hdpl = &cor_kind_hybrid_deployable;
    json_auto_t *kinds = appl_kinds_new(app);
    return cor_annotation(app, HYB_DISCOVERY) || appl_has_kind(kinds, hdpl->group, hdpl->name);
}

/* People write "apps/v1" for a group, and "v1" or "core" for the core group. */
static char *group_new(const json_t *entry)
{
    const char *written = cor_get_str_or(entry, "", "group");
    char *group = cor_format("%.*s", (int)strcspn(written, "/"), written);
    if (cor_is_among(group, COR_STRINGS("v1", "core")))
        *group = '\0';
    return group;
}

json_t *appl_kinds_new(const json_t *app)
{
    json_t *kinds = cor_object_new();
    cor_each (entry, cor_get_array(app, "spec", "componentKinds")) {
        cor_auto_free char *group = group_new(entry);
        const char *kind = cor_get_str_or(entry, "", "kind");
        if (*kind)
            cor_set_bool(kinds, true, kind, group);
    }
    return kinds;
}

bool appl_has_kind(const json_t *kinds, const char *group, const char *kind)
{
    return cor_has(kinds, kind, group);
}
