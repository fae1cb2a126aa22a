#include "controller/collector.h"

#include "base/log.h"
#include "controller/view.h"
#include "metrics/exposition.h"

#include <stdlib.h>

struct cor_collector {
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

static const char *namespace_of(const struct cor_collector *collector)
{
    return cor_as_str(cor_at(collector->namespaces, collector->next_namespace));
}

static void open_namespace(struct cor_collector *collector)
{
    json_decref(collector->names);
    json_decref(collector->totals);
    collector->names = cor_sorted_keys_new(cor_get(collector->keys, namespace_of(collector)));
    collector->next_name = 0;
    collector->totals = cor_object_new();
}

struct cor_collector *cor_collector_new(const struct cor_controller_context *context)
{
    struct cor_collector *collector = cor_alloc(sizeof *collector);
    *collector = (struct cor_collector){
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

void cor_collector_free(struct cor_collector *collector)
{
    if (!collector)
        return;
    cor_page_free(collector->page);
    json_decref(collector->keys);
    json_decref(collector->namespaces);
    json_decref(collector->names);
    json_decref(collector->totals);
    free(collector);
}

static void measure(struct cor_collector *collector, struct cor_key key)
{
    const struct cor_controller_context *context = collector->context;
    cor_auto(cor_view) view =
        cor_view_new(&context->sources, NULL, cor_loop_unix_seconds(context->loop));
    context->controller->meter->measure(view, key, collector->totals, collector->page);
    if (cor_view_first_fault(view)) {
        cor_log_warn("leaving gauges out of a scrape", "controller", context->controller->name,
                     "error", cor_view_first_fault(view));
        cor_page_free(cor_take(&collector->page));
    }
}

static void close_namespace(struct cor_collector *collector)
{
    const struct cor_meter *meter = collector->context->controller->meter;
    if (meter->sum_up)
        meter->sum_up(namespace_of(collector), collector->totals, collector->page);
    collector->next_namespace++;
    open_namespace(collector);
}

bool cor_collector_step(struct cor_collector *collector)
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

void cor_collector_print(struct cor_collector *collector, struct cor_buf *out)
{
    if (collector->page)
        cor_page_print(collector->page, out);
}
