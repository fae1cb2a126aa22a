#include "cache/single.h"

#include "cache/informer.h"
#include "object/key_text.h"

#include <stdlib.h>

struct cor_single {
    struct cor_single_options options;
    struct cor_resource resource;
    char *field_selector;
    struct cor_fields *fields;
    struct cor_vec no_indexes;
    struct cor_informer *informer;
    uint64_t changed_ms;
    struct cor_timer revival;
    struct cor_backoff backoff;
};

static void on_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    struct cor_single *single = arg;
    if (!before || !after || !cor_entry_is_alike(before, after))
        single->changed_ms = cor_loop_now_ms(single->options.loop);
    cor_timer_hasten(single->options.review, 0);
}

/* A built-in kind never goes away, so the 404 that stopped the informer was a passing fault. */
static void on_state(void *arg)
{
    struct cor_single *single = arg;
    if (cor_informer_state(single->informer) == COR_INFORMER_UNSERVED)
        cor_timer_start(&single->revival,
                        cor_backoff_next_ms(&single->backoff, single->options.loop));
    cor_timer_hasten(single->options.review, 0);
}

static void revive(void *arg)
{
    const struct cor_single *single = arg;
    cor_informer_relist(single->informer);
}

struct cor_single *cor_single_new(const struct cor_single_options *options)
{
    struct cor_single *single = cor_alloc(sizeof *single);
    single->options = *options;
    single->resource = cor_resource_of(options->kind);
    single->field_selector = cor_name_selector_new(options->key.name);
    single->fields = cor_fields_new(options->fields);
    cor_timer_init(&single->revival, options->loop, revive, single);
    single->informer = cor_informer_new(&(struct cor_informer_options){
        .loop = options->loop,
        .client = options->client,
        .kind = options->kind->name,
        .resource = single->resource,
        .ns = options->key.ns,
        .field_selector = single->field_selector,
        .fields = single->fields,
        .indexes = &single->no_indexes,
        .on_change = on_change,
        .on_state = on_state,
        .arg = single,
    });
    return single;
}

void cor_single_free(struct cor_single *single)
{
    if (!single)
        return;
    cor_timer_stop(&single->revival);
    cor_informer_free(single->informer);
    cor_fields_free(single->fields);
    free(single->field_selector);
    free(single);
}

const struct cor_resource *cor_single_resource(const struct cor_single *single)
{
    return &single->resource;
}

bool cor_single_is_known(const struct cor_single *single)
{
    return cor_informer_state(single->informer) == COR_INFORMER_SYNCED;
}

json_t *cor_single_object_new(const struct cor_single *single)
{
    cor_auto_free char *key = cor_key_text_new(single->options.key);
    const struct cor_entry *entry = cor_store_get(cor_informer_store(single->informer), key);
    if (!entry || !cor_single_is_known(single))
        return NULL;
    cor_auto_free char *api_version =
        cor_api_version_new(single->resource.group, single->resource.version);
    return cor_entry_object_new(entry, api_version, single->options.kind->name);
}

uint64_t cor_single_age_ms(const struct cor_single *single)
{
    return cor_loop_now_ms(single->options.loop) - single->changed_ms;
}

void cor_single_learn(struct cor_single *single, const struct cor_response *response)
{
    cor_auto(cor_entry) entry =
        cor_entry_new(single->fields, cor_span_of(response->body, response->body_len));
    if (entry)
        cor_informer_learn(single->informer, entry);
}
