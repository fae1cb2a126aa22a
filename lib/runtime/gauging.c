#include "runtime/gauging.h"

#include "base/log.h"
#include "metrics/page.h"
#include "runtime/view.h"

#include <stdlib.h>

struct cor_gauging {
    const struct cor_pass_context *context;
    struct cor_page *page; /* NULL after a fault */
    json_t *keys;          /* {"<namespace>": {"<name>": true}} */

    json_t *namespaces;
    size_t next_namespace;

    /* Of the namespace under way. */
    json_t *names;
    size_t next_name;
    json_t *totals;
};

static void add_primary_keys(json_t *keys, const struct cor_feed *feed)
{
    cor_auto_vec entries = {0};
    cor_feed_list(feed, &entries);
    cor_vec_each (const struct cor_entry, entry, &entries) {
        cor_auto_free char *text = cor_str_copy(cor_entry_key(entry));
        struct cor_key key = cor_key_split(text);
        cor_set_bool(keys, true, key.ns, key.name);
    }
}

static const char *namespace_of(const struct cor_gauging *gauging)
{
    return cor_as_str(cor_at(gauging->namespaces, gauging->next_namespace));
}

static void open_namespace(struct cor_gauging *gauging)
{
    json_decref(gauging->names);
    json_decref(gauging->totals);
    gauging->names = cor_sorted_keys_new(cor_get(gauging->keys, namespace_of(gauging)));
    gauging->next_name = 0;
    gauging->totals = cor_object_new();
}

struct cor_gauging *cor_gauging_new(const struct cor_pass_context *context)
{
    struct cor_gauging *gauging = cor_alloc(sizeof *gauging);
    *gauging = (struct cor_gauging){
        .context = context,
        .page = cor_page_new(),
        .keys = cor_object_new(),
    };
    add_primary_keys(gauging->keys, cor_primary_source(&context->sources)->feed);
    cor_each_source (source, &context->sources)
        cor_feed_index_values(source->feed, context->controller->meter->index, gauging->keys);
    gauging->namespaces = cor_sorted_keys_new(gauging->keys);
    open_namespace(gauging);
    return gauging;
}

void cor_gauging_free(struct cor_gauging *gauging)
{
    if (!gauging)
        return;
    cor_page_free(gauging->page);
    json_decref(gauging->keys);
    json_decref(gauging->namespaces);
    json_decref(gauging->names);
    json_decref(gauging->totals);
    free(gauging);
}

static void measure(struct cor_gauging *gauging, struct cor_key key)
{
    const struct cor_pass_context *context = gauging->context;
    cor_auto(cor_view) view =
        cor_view_new(&context->sources, NULL, cor_loop_unix_seconds(context->loop));
    context->controller->meter->measure(view, key, gauging->totals, gauging->page);
    if (cor_view_first_fault(view)) {
        cor_log_warn("leaving gauges out of a scrape", "controller", context->controller->name,
                     "error", cor_view_first_fault(view));
        cor_page_free(cor_take(&gauging->page));
    }
}

static void close_namespace(struct cor_gauging *gauging)
{
    const struct cor_meter *meter = gauging->context->controller->meter;
    if (meter->sum_up)
        meter->sum_up(namespace_of(gauging), gauging->totals, gauging->page);
    gauging->next_namespace++;
    open_namespace(gauging);
}

bool cor_gauging_step(struct cor_gauging *gauging)
{
    const char *ns = namespace_of(gauging);
    if (!ns || !gauging->page)
        return false;

    const char *name = cor_as_str(cor_at(gauging->names, gauging->next_name++));
    if (name)
        measure(gauging, (struct cor_key){ns, name});
    else
        close_namespace(gauging);
    return true;
}

void cor_gauging_print(struct cor_gauging *gauging, struct cor_buf *out)
{
    if (gauging->page)
        cor_page_print(gauging->page, out);
}
