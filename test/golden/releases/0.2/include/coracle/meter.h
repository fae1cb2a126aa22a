/*
 * A controller's own gauges. They are worked out from the view at each scrape, so a series goes
 * when its objects do, and a reconciler counts nothing.
 */
#ifndef CORACLE_METER_H
#define CORACLE_METER_H

#include <coracle/view.h>

/* A constant. Its name and labels follow Prometheus' rules. */
struct cor_metric {
    const char *name;
    const char *help;
    const char *const *labels; /* their names: see COR_STRINGS(); NULL for none */

    COR_RESERVED(2);
};

/* What a scrape will answer. */
struct cor_page;

/* Adds one series. `values` has any text for each label, and no two series may agree in all. */
void cor_page_gauge(struct cor_page *page, const struct cor_metric *metric,
                    const char *const *values, double reading);

/*
 * A scrape measures one key at a time, by namespace and name, and other work goes on in between.
 * The keys are those of the primary objects, and those that `index` gives.
 */
struct cor_meter {
    /* Optional. Each namespace and value under which it files an object of any kind is a key. */
    const struct cor_index *index;

    /* Pure. What `key` stood for may be gone. `totals` is a mapping, empty for each namespace. */
    void (*measure)(const struct cor_view *view, struct cor_key key, json_t *totals,
                    struct cor_page *page);

    /* Optional. Follows the last key of a namespace. */
    void (*sum_up)(const char *ns, const json_t *totals, struct cor_page *page);

    COR_RESERVED(4);
};

#endif
