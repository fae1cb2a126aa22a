#include "cache/object_informer.h"

#include "cache/informer.h"
#include "object/object.h"

#include <stdlib.h>

struct cor_object_informer {
    struct cor_object_informer_options options;
    struct cor_resource resource;
    char *field_selector;
    struct cor_fields *fields;
    struct cor_vec no_indexes;
    struct cor_informer *informer;
    uint64_t changed_ms;
    struct cor_timer retry;
    struct cor_backoff backoff;
};

static void on_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    struct cor_object_informer *watched = arg;
    if (!before || !after || !cor_entry_is_alike(before, after))
        watched->changed_ms = cor_loop_now_ms(watched->options.loop);
    cor_timer_hasten(watched->options.wakeup, 0);
}

/* A built-in kind never goes away, so the 404 that stopped the informer was a temporary fault. */
static void on_state(void *arg)
{
    struct cor_object_informer *watched = arg;
    if (cor_informer_state(watched->informer) == COR_INFORMER_UNSERVED)
        cor_timer_start(&watched->retry,
                        cor_backoff_next_ms(&watched->backoff, watched->options.loop));
    cor_timer_hasten(watched->options.wakeup, 0);
}

static void relist(void *arg)
{
    const struct cor_object_informer *watched = arg;
    cor_informer_relist(watched->informer);
}

struct cor_object_informer *
cor_object_informer_new(const struct cor_object_informer_options *options)
{
    struct cor_object_informer *watched = cor_alloc(sizeof *watched);
    watched->options = *options;
    watched->resource = cor_resource_of(options->kind);
    watched->field_selector = cor_name_selector_new(options->key.name);
    watched->fields = cor_fields_new(options->fields);
    cor_timer_init(&watched->retry, options->loop, relist, watched);
    watched->informer = cor_informer_new(&(struct cor_informer_options){
        .loop = options->loop,
        .client = options->client,
        .kind = options->kind->name,
        .resource = watched->resource,
        .ns = options->key.ns,
        .field_selector = watched->field_selector,
        .fields = watched->fields,
        .indexes = &watched->no_indexes,
        .on_change = on_change,
        .on_state = on_state,
        .arg = watched,
    });
    return watched;
}

void cor_object_informer_free(struct cor_object_informer *watched)
{
    if (!watched)
        return;
    cor_timer_stop(&watched->retry);
    cor_informer_free(watched->informer);
    cor_fields_free(watched->fields);
    free(watched->field_selector);
    free(watched);
}

const struct cor_resource *cor_object_informer_resource(const struct cor_object_informer *watched)
{
    return &watched->resource;
}

bool cor_object_informer_is_known(const struct cor_object_informer *watched)
{
    return cor_informer_state(watched->informer) == COR_INFORMER_SYNCED;
}

json_t *cor_object_informer_object_new(const struct cor_object_informer *watched)
{
    cor_auto_free char *key = cor_key_text_new(watched->options.key);
    const struct cor_entry *entry = cor_store_get(cor_informer_store(watched->informer), key);
    if (!entry || !cor_object_informer_is_known(watched))
        return NULL;
    cor_auto_free char *api_version =
        cor_api_version_new(watched->resource.group, watched->resource.version);
    return cor_entry_object_new(entry, NULL, api_version, watched->options.kind->name);
}

bool cor_object_informer_is_stale(const struct cor_object_informer *watched)
{
    return cor_informer_is_stale(watched->informer);
}

void cor_object_informer_refresh(struct cor_object_informer *watched)
{
    cor_informer_relist(watched->informer);
}

uint64_t cor_object_informer_age_ms(const struct cor_object_informer *watched)
{
    return cor_loop_now_ms(watched->options.loop) - watched->changed_ms;
}

void cor_object_informer_learn(struct cor_object_informer *watched,
                               const struct cor_response *response)
{
    cor_auto(cor_entry) entry =
        cor_entry_new(watched->fields, cor_span_of(response->body, response->body_len));
    if (entry)
        cor_informer_learn(watched->informer, entry);
}
