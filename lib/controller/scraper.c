#include "controller/scraper.h"

#include "base/log.h"
#include "base/loop.h"
#include "controller/controller.h"
#include "controller/view.h"
#include "metrics/exposition.h"

#include <stdlib.h>

/* One reading of one controller's meter, a key at a time. The cache may change between steps. */
struct collector {
    const struct cor_controller_context *context;
    struct cor_page *page; /* NULL after a fault */
    json_t *keys;          /* {"<namespace>": {"<name>": true}} */

    json_t *namespaces;
    size_t next_namespace;

    /* Of the namespace under way. */
    json_t *names;
    size_t next_name;
    json_t *totals;
};

static void add_primary_keys(json_t *keys, const struct cor_shared_informer *informer)
{
    cor_auto_vec entries = {0};
    cor_shared_informer_list(informer, &entries);
    cor_vec_each (const struct cor_entry, entry, &entries) {
        cor_auto_free char *text = cor_str_copy(cor_entry_key(entry));
        struct cor_key key = cor_key_split(text);
        cor_set_bool(keys, true, key.ns, key.name);
    }
}

static const char *namespace_of(const struct collector *collector)
{
    return cor_as_str(cor_at(collector->namespaces, collector->next_namespace));
}

static void open_namespace(struct collector *collector)
{
    json_decref(collector->names);
    json_decref(collector->totals);
    collector->names = cor_sorted_keys_new(cor_get(collector->keys, namespace_of(collector)));
    collector->next_name = 0;
    collector->totals = cor_object_new();
}

static struct collector *collector_new(const struct cor_controller_context *context)
{
    struct collector *collector = cor_alloc(sizeof *collector);
    *collector = (struct collector){
        .context = context,
        .page = cor_page_new(),
        .keys = cor_object_new(),
    };
    add_primary_keys(collector->keys, cor_primary_source(&context->sources)->informer);
    cor_each_source (source, &context->sources)
        cor_shared_informer_index_values(source->informer, context->controller->meter->index,
                                         collector->keys);
    collector->namespaces = cor_sorted_keys_new(collector->keys);
    open_namespace(collector);
    return collector;
}

static void collector_free(struct collector *collector)
{
    cor_page_free(collector->page);
    json_decref(collector->keys);
    json_decref(collector->namespaces);
    json_decref(collector->names);
    json_decref(collector->totals);
    free(collector);
}

static void measure(struct collector *collector, struct cor_key key)
{
    const struct cor_controller_context *context = collector->context;
    cor_auto(cor_view) view = cor_context_view_new(context);
    context->controller->meter->measure(view, key, collector->totals, collector->page);
    if (cor_view_first_fault(view)) {
        cor_log_warn("leaving gauges out of a scrape", "controller", context->controller->name,
                     "error", cor_view_first_fault(view));
        cor_page_free(cor_take(&collector->page));
    }
}

static void close_namespace(struct collector *collector)
{
    const struct cor_meter *meter = collector->context->controller->meter;
    if (meter->sum_up)
        meter->sum_up(namespace_of(collector), collector->totals, collector->page);
    collector->next_namespace++;
    open_namespace(collector);
}

/* Takes a step, unless it is done. Returns whether it did. */
static bool collector_step(struct collector *collector)
{
    const char *ns = namespace_of(collector);
    if (!ns || !collector->page)
        return false;

    const char *name = cor_as_str(cor_at(collector->names, collector->next_name++));
    if (name)
        measure(collector, (struct cor_key){ns, name});
    else
        close_namespace(collector);
    return true;
}

enum {
    SLICE_MS = 5
};

struct cor_scraper {
    struct cor_loop *loop;
    const struct cor_manager *manager;
    cor_scraped_fn *on_scraped;
    void *arg;

    struct cor_timer slice; /* running while a scrape is under way */
    struct cor_vec collectors;
};

static bool step(struct cor_scraper *scraper)
{
    cor_vec_each (struct collector, collector, &scraper->collectors) {
        if (collector_step(collector))
            return true;
    }
    return false;
}

static void drop_collectors(struct cor_scraper *scraper)
{
    cor_vec_each (struct collector, collector, &scraper->collectors)
        collector_free(collector);
    cor_vec_release(&scraper->collectors);
}

/* Counters are read last, so that they are fresh for a request that came during the scrape too. */
static void finish(struct cor_scraper *scraper)
{
    cor_auto(cor_page) page = cor_page_new();
    cor_vec_each (struct collector, collector, &scraper->collectors) {
        if (collector->page)
            cor_page_merge(page, collector->page);
    }
    drop_collectors(scraper);

    cor_auto_buf text = {0};
    cor_page_print(page, &text);
    cor_manager_measure(scraper->manager, page);
    cor_page_print(page, &text);
    scraper->on_scraped(scraper->arg, &text);
}

static void work(void *arg)
{
    struct cor_scraper *scraper = arg;
    struct cor_slice slice = cor_slice_of(scraper->loop, SLICE_MS, COR_SLICE_STEPS);

    while (step(scraper)) {
        if (!cor_slice_goes_on(&slice)) {
            cor_timer_start(&scraper->slice, 0);
            return;
        }
    }
    finish(scraper);
}

struct cor_scraper *cor_scraper_new(struct cor_loop *loop, const struct cor_manager *manager,
                                    cor_scraped_fn *on_scraped, void *arg)
{
    struct cor_scraper *scraper = cor_alloc(sizeof *scraper);
    *scraper = (struct cor_scraper){
        .loop = loop,
        .manager = manager,
        .on_scraped = on_scraped,
        .arg = arg,
    };
    cor_timer_init(&scraper->slice, loop, work, scraper);
    return scraper;
}

void cor_scraper_free(struct cor_scraper *scraper)
{
    if (!scraper)
        return;
    cor_timer_stop(&scraper->slice);
    drop_collectors(scraper);
    free(scraper);
}

void cor_scraper_ask(struct cor_scraper *scraper)
{
    if (cor_timer_is_running(&scraper->slice))
        return;
    cor_vec_each (const struct cor_controller_instance, instance,
                  cor_manager_controllers(scraper->manager)) {
        const struct cor_controller_context *context = cor_controller_context(instance);
        if (context->controller->meter && cor_controller_is_started(instance))
            cor_vec_push(&scraper->collectors, collector_new(context));
    }
    cor_timer_start(&scraper->slice, 0);
}
