#include "application/wake.h"

#include "application/couriers.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/applications.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/wrappers.h"
#include "shared/selectors.h"

static const struct cor_index by_discovery = {
    .field = ANNOTATION_FIELD(HYB_DISCOVERY),
    .spans_namespaces = true,
};

static const struct cor_index by_scope = {
    .field = ANNOTATION_FIELD(HYB_DISCOVERY_CLUSTER_SCOPED),
    .spans_namespaces = true,
};

static void file_if_placing(const json_t *app, json_t *values)
{
    if (hyb_rule_of(app))
        cor_push(values, cor_str_new(""));
}

/* Those with a rule, under "". When one gives its hdpls up, a younger one may get to place them. */
static const struct cor_index by_placement = {
    .field = ANNOTATION_FIELD(HYB_PLACEMENT),
    .compute = file_if_placing,
};

const struct cor_index *const appl_indexes[] = {
    &index_selector_values, &index_selector_operators,
    &by_discovery,          &by_scope,
    &by_placement,          NULL,
};

static const json_t *find(const struct cor_view *view, const struct cor_index *index,
                          const char *ns, const char *value)
{
    return cor_view_find(view, &kind_application, index, ns, value);
}

static void wake_selecting(const json_t *apps, const json_t *object, struct cor_wakeups *wakeups)
{
    cor_each (app, apps) {
        if (hyb_selects(app, object))
            cor_wake(wakeups, cor_key_of(app));
    }
}

static void wake_selecting_in(const struct cor_view *view, const char *ns, const json_t *object,
                              struct cor_wakeups *wakeups)
{
    json_auto_t *apps = meta_may_select_new(view, &kind_application, ns, object);
    wake_selecting(apps, object, wakeups);
}

void appl_wake_for_cluster(const struct cor_view *view, const json_t *object,
                           struct cor_wakeups *wakeups)
{
    (void)object;
    hyb_wake_each(wakeups, find(view, &by_discovery, "", HYB_ENABLED));
}

void appl_wake_for_hub_object(const struct cor_view *view, const json_t *object,
                              struct cor_wakeups *wakeups)
{
    wake_selecting_in(view, cor_namespace(object), object, wakeups);
}

void appl_wake_for_application(const struct cor_view *view, const json_t *app,
                               struct cor_wakeups *wakeups)
{
    if (hyb_rule_of(app))
        hyb_wake_each(wakeups, find(view, &by_placement, cor_namespace(app), ""));
}

void appl_wake_for_wrapper(const struct cor_view *view, const json_t *object,
                           struct cor_wakeups *wakeups)
{
    /* The first list comes this way too, and names Applications that went while we were down. */
    hyb_wake_key(wakeups, cor_annotation(object, HYB_SOURCE_OBJECT));
    if (appl_is_courier(object))
        return;

    wake_selecting_in(view, cor_namespace(hyb_payload_at(object, 0)), object, wakeups);
    wake_selecting(find(view, &by_scope, "", "true"), object, wakeups);
}
