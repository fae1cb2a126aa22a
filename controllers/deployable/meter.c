/* The gauges of hdpls. */
#include "deployable/internal.h"

#include "shared/rollout/observe.h"

static void measure(const struct cor_view *view, struct cor_key key, json_t *totals,
                    struct cor_page *page)
{
    (void)totals;
    const json_t *hdpl = cor_view_get(view, &kind_hybrid_deployable, key);
    if (hdpl && !cor_is_deleting(hdpl))
        rollout_measure(hdpl, cor_get(hdpl, "status", HYB_ROLLOUT), page);
}

const struct cor_meter dpl_meter = {.measure = measure};
