#include "cache/feed.h"

#include "cache/definition.h"
#include "cache/field_path.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct observer {
    cor_change_fn *on_change;
    void *arg;
};

struct cor_feed {
    const struct cor_feed_context *context;
    const struct cor_kind *kind;
    const char *const *namespaces; /* NULL for all */
    const char *selector_text;
    struct cor_selector *selector; /* NULL for every object */
    char *field_selector;
    const char *const *only_with;
    struct cor_fields *fields;
    struct cor_vec indexes;
    struct cor_vec observers;
    bool is_prompt;
    int wanters;

    bool has_asked_discovery;
    bool has_vanished; /* the collection answered 404 since discovery last spoke */
    enum cor_served served;
    struct cor_resource resource;
    char *api_version;
    struct cor_vec informers; /* one for each namespace, or one for all; or none */

    /* For a kind that follows its storage version: a feed of its CRD alone, and what that holds. */
    struct cor_feed *definition_feed;
    json_t *definition;
};

static void stop_informers(struct cor_feed *feed)
{
    cor_vec_each (struct cor_informer, informer, &feed->informers)
        cor_informer_free(informer);
    cor_vec_release(&feed->informers);
}

static void request_review(void *arg)
{
    const struct cor_feed *feed = arg;
    cor_timer_hasten(feed->context->review, 0);
}

static void on_definition_change(void *arg, const struct cor_entry *before,
                                 const struct cor_entry *after)
{
    struct cor_feed *feed = arg;
    if (before && after && cor_entry_is_alike(before, after))
        return;
    json_decref(feed->definition);
    feed->definition = after ? cor_feed_object_new(feed->definition_feed, after) : NULL;
    if (cor_feed_state(feed->definition_feed) == COR_KIND_SYNCED)
        cor_discovery_refresh(feed->context->discovery);
    request_review(feed);
}

static void follow_definition(struct cor_feed *feed)
{
    cor_auto_free char *name = cor_definition_name_new(feed->kind);
    feed->definition_feed = cor_feed_new(feed->context, &cor_definition_watch);
    feed->definition_feed->field_selector = cor_name_selector_new(name);
    cor_feed_subscribe(feed->definition_feed, &cor_definition_watch, on_definition_change, feed);
    cor_feed_want(feed->definition_feed, true);
}

static const char *const *namespaces_for(const struct cor_feed_context *context,
                                         const struct cor_watch *watch)
{
    return watch->is_cluster_wide ? NULL : context->namespaces;
}

static struct cor_fields *fields_of_terms_new(const char *const *terms)
{
    struct cor_fields *fields = cor_fields_new(NULL);
    for (; terms && *terms; terms++) {
        cor_auto_free char *path = cor_field_term_path_new(*terms);
        cor_fields_add(fields, path);
    }
    return fields;
}

struct cor_feed *cor_feed_new(const struct cor_feed_context *context, const struct cor_watch *watch)
{
    const struct cor_kind *kind = watch->kind;
    const char *selector = watch->selector;
    struct cor_feed *feed = cor_alloc(sizeof *feed);
    *feed = (struct cor_feed){
        .context = context,
        .kind = kind,
        .namespaces = namespaces_for(context, watch),
        .selector_text = selector,
        .selector = selector ? cor_selector_parse(selector, &(struct cor_error){0}) : NULL,
        .field_selector = cor_str_copy(watch->field_selector),
        .only_with = watch->only_with,
        .fields = fields_of_terms_new(watch->only_with),
    };
    assert(feed->selector || !selector);
    if (kind->follows_storage_version)
        follow_definition(feed);
    return feed;
}

void cor_feed_free(struct cor_feed *feed)
{
    if (!feed)
        return;
    stop_informers(feed);
    cor_feed_free(feed->definition_feed);
    json_decref(feed->definition);
    cor_vec_each (struct observer, observer, &feed->observers)
        free(observer);
    cor_vec_release(&feed->observers);
    cor_vec_release(&feed->indexes);
    cor_fields_free(feed->fields);
    cor_selector_free(feed->selector);
    free(feed->field_selector);
    free(feed->api_version);
    free(feed);
}

const struct cor_kind *cor_feed_kind(const struct cor_feed *feed)
{
    return feed->kind;
}

static bool includes(const char *const *all, const char *const *some)
{
    for (; some && *some; some++) {
        if (!all || !cor_is_among(*some, all))
            return false;
    }
    return true;
}

bool cor_feed_suits(const struct cor_feed *feed, const struct cor_watch *watch)
{
    return cor_kind_equal(feed->kind, watch->kind) &&
           cor_str_equal(feed->selector_text, watch->selector) &&
           cor_str_equal(feed->field_selector, watch->field_selector) &&
           includes(feed->only_with, watch->only_with) &&
           includes(watch->only_with, feed->only_with) &&
           feed->namespaces == namespaces_for(feed->context, watch);
}

bool cor_feed_reaches(const struct cor_feed *feed, const char *ns)
{
    return !feed->namespaces || !feed->resource.is_namespaced || cor_is_among(ns, feed->namespaces);
}

void cor_feed_keep(struct cor_feed *feed, const char *field)
{
    cor_fields_add(feed->fields, field);
}

void cor_feed_make_prompt(struct cor_feed *feed)
{
    feed->is_prompt = true;
}

static void add_index(struct cor_feed *feed, const struct cor_index *index)
{
    if (!cor_vec_has(&feed->indexes, index))
        cor_vec_push(&feed->indexes, index);
    if (index->field)
        cor_fields_add(feed->fields, index->field);
}

void cor_feed_subscribe(struct cor_feed *feed, const struct cor_watch *watch,
                        cor_change_fn *on_change, void *arg)
{
    assert(feed->informers.len == 0);
    cor_auto(cor_fields) fields = cor_fields_new(watch->fields);
    cor_fields_merge(feed->fields, fields);
    for (const struct cor_index *const *index = watch->indexes; index && *index; index++)
        add_index(feed, *index);
    if (watch->is_owned)
        add_index(feed, &cor_index_controller);

    if (watch->names_primary)
        cor_fields_add(feed->fields, watch->names_primary);
    if (!on_change)
        return;

    struct observer *observer = cor_alloc(sizeof *observer);
    *observer = (struct observer){on_change, arg};
    cor_vec_push(&feed->observers, observer);
}

static void tell_observers(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    const struct cor_feed *feed = arg;
    cor_vec_each (const struct observer, observer, &feed->observers)
        observer->on_change(observer->arg, before, after);
}

static const char *const *namespaces_of(const struct cor_feed *feed)
{
    static const char *const all[] = {"", NULL};
    return feed->resource.is_namespaced && feed->namespaces ? feed->namespaces : all;
}

static void start_informer(struct cor_feed *feed, const char *ns)
{
    struct cor_informer_options options = {
        .loop = feed->context->loop,
        .client = feed->context->client,
        .kind = feed->kind->name,
        .resource = feed->resource,
        .ns = ns,
        .label_selector = feed->selector_text,
        .field_selector = feed->field_selector,
        .only_with = feed->only_with,
        .fields = feed->fields,
        .indexes = &feed->indexes,
        .may_lag = !feed->is_prompt,
        .on_change = tell_observers,
        .on_state = request_review,
        .arg = feed,
    };
    cor_vec_push(&feed->informers, cor_informer_new(&options));
}

static void start_or_stop(struct cor_feed *feed)
{
    if (feed->wanters == 0 || feed->served != COR_SERVED_YES) {
        stop_informers(feed);
    } else if (feed->informers.len == 0) {
        for (const char *const *ns = namespaces_of(feed); *ns; ns++)
            start_informer(feed, *ns);
    }
}

/* The informer that would hold `key`, or NULL. */
static struct cor_informer *informer_for(const struct cor_feed *feed, const char *key)
{
    const char *const *namespaces = namespaces_of(feed);
    for (size_t i = 0; i < feed->informers.len; i++) {
        size_t len = strlen(namespaces[i]);
        if (len == 0 || (strncmp(key, namespaces[i], len) == 0 && key[len] == '/'))
            return feed->informers.items[i];
    }
    return NULL;
}

void cor_feed_want(struct cor_feed *feed, bool is_wanted)
{
    feed->wanters += is_wanted ? 1 : -1;
    start_or_stop(feed);
}

static size_t count_informers(const struct cor_feed *feed, enum cor_informer_state state)
{
    size_t count = 0;
    cor_vec_each (const struct cor_informer, informer, &feed->informers)
        count += cor_informer_state(informer) == state;
    return count;
}

/* Without permission to read the CRD, the newest served version has to do. */
static bool awaits_definition(const struct cor_feed *feed)
{
    const struct cor_feed *definitions = feed->definition_feed;
    return definitions && cor_feed_state(definitions) == COR_KIND_UNKNOWN &&
           !count_informers(definitions, COR_INFORMER_FORBIDDEN);
}

static enum cor_served find_version(const struct cor_feed *feed, const char *version,
                                    struct cor_resource *resource)
{
    return cor_discovery_find(feed->context->discovery, feed->kind->group, version,
                              feed->kind->name, resource);
}

static enum cor_served find_resource(const struct cor_feed *feed, struct cor_resource *resource)
{
    if (feed->has_vanished)
        return COR_SERVED_NO;
    if (awaits_definition(feed))
        return COR_SERVED_UNKNOWN;

    enum cor_served served = COR_SERVED_NO;
    const char *stored = cor_definition_storage_version(feed->definition);
    for (const char *const *version = feed->kind->versions; *version; version++) {
        if (cor_str_equal(*version, stored))
            served = find_version(feed, stored, resource);
    }
    for (const char *const *version = feed->kind->versions; *version; version++) {
        if (served == COR_SERVED_NO)
            served = find_version(feed, *version, resource);
    }
    if (served == COR_SERVED_NO && feed->kind->takes_any_version)
        served = find_version(feed, NULL, resource);
    return served;
}

void cor_feed_review(struct cor_feed *feed, bool has_news)
{
    if (feed->definition_feed)
        cor_feed_review(feed->definition_feed, has_news);
    if (has_news) {
        feed->has_asked_discovery = true;
        feed->has_vanished = false;
    }
    if (count_informers(feed, COR_INFORMER_UNSERVED)) {
        feed->has_vanished = true;
        cor_discovery_refresh(feed->context->discovery);
    }

    struct cor_resource resource;
    enum cor_served served = find_resource(feed, &resource);
    if (served == COR_SERVED_YES && !cor_resource_equal(&resource, &feed->resource)) {
        stop_informers(feed);
        feed->resource = resource;
        free(feed->api_version);
        feed->api_version = cor_api_version_new(resource.group, resource.version);
    }
    if (served != COR_SERVED_UNKNOWN)
        feed->served = served;
    start_or_stop(feed);
}

enum cor_served cor_feed_served(const struct cor_feed *feed)
{
    return feed->served;
}

enum cor_kind_state cor_feed_state(const struct cor_feed *feed)
{
    if (feed->served == COR_SERVED_NO)
        return COR_KIND_UNSERVED;
    size_t synced = count_informers(feed, COR_INFORMER_SYNCED);
    return synced > 0 && synced == feed->informers.len ? COR_KIND_SYNCED : COR_KIND_UNKNOWN;
}

bool cor_feed_is_starting(const struct cor_feed *feed)
{
    return !feed->has_asked_discovery || count_informers(feed, COR_INFORMER_STARTING) ||
           (feed->definition_feed && cor_feed_is_starting(feed->definition_feed));
}

void cor_feed_relist(struct cor_feed *feed)
{
    cor_vec_each (struct cor_informer, informer, &feed->informers)
        cor_informer_relist(informer);
}

const struct cor_error *cor_feed_failure(const struct cor_feed *feed)
{
    cor_vec_each (const struct cor_informer, informer, &feed->informers) {
        if (cor_informer_failure(informer))
            return cor_informer_failure(informer);
    }
    return NULL;
}

bool cor_feed_has_failed_for(const struct cor_feed *feed, uint64_t duration_ms)
{
    cor_vec_each (const struct cor_informer, informer, &feed->informers) {
        if (cor_informer_has_failed_for(informer, duration_ms))
            return true;
    }
    return false;
}

bool cor_feed_is_cut_off(const struct cor_feed *feed)
{
    cor_vec_each (const struct cor_informer, informer, &feed->informers) {
        if (cor_informer_is_cut_off(informer))
            return true;
    }
    return false;
}

size_t cor_feed_resumptions(const struct cor_feed *feed)
{
    size_t count = 0;
    cor_vec_each (const struct cor_informer, informer, &feed->informers)
        count += cor_informer_resumptions(informer);
    return count;
}

void cor_feed_recall(struct cor_feed *feed)
{
    if (feed->definition_feed)
        cor_feed_recall(feed->definition_feed);
    cor_vec_each (struct cor_informer, informer, &feed->informers)
        cor_informer_recall(informer);
}

void cor_feed_add_usage(const struct cor_feed *feed, struct cor_feed_usage *usage)
{
    cor_vec_each (const struct cor_informer, informer, &feed->informers) {
        const struct cor_map *entries = cor_store_entries(cor_informer_store(informer));
        usage->informers++;
        usage->failing += cor_informer_is_failing(informer);
        usage->objects += entries->len;
        cor_map_each (const struct cor_entry, entry, entries)
            usage->bytes += cor_entry_size(entry);
    }
}

const struct cor_resource *cor_feed_resource(const struct cor_feed *feed)
{
    return &feed->resource;
}

bool cor_feed_keeps_status_field(const struct cor_feed *feed, const char *field)
{
    if (feed->definition)
        return cor_definition_keeps_status_field(feed->definition, feed->resource.version, field);
    /* A kind that is served with no CRD behind it has no schema to prune by. */
    return feed->definition_feed && cor_feed_state(feed->definition_feed) != COR_KIND_UNKNOWN;
}

const struct cor_entry *cor_feed_get(const struct cor_feed *feed, const char *key)
{
    const struct cor_informer *informer = informer_for(feed, key);
    return informer ? cor_store_get(cor_informer_store(informer), key) : NULL;
}

void cor_feed_list(const struct cor_feed *feed, struct cor_vec *found)
{
    cor_vec_each (const struct cor_informer, informer, &feed->informers) {
        const struct cor_map *entries = cor_store_entries(cor_informer_store(informer));
        cor_map_each (const struct cor_entry, entry, entries)
            cor_vec_push(found, entry);
    }
    cor_vec_sort(found, cor_entry_compare);
}

void cor_feed_find(const struct cor_feed *feed, const struct cor_index *index, const char *ns,
                   const char *value, struct cor_vec *found)
{
    cor_vec_each (const struct cor_informer, informer, &feed->informers)
        cor_store_find(cor_informer_store(informer), index, ns, value, found);
    cor_vec_sort(found, cor_entry_compare);
}

size_t cor_feed_count(const struct cor_feed *feed, const struct cor_index *index, const char *ns,
                      const char *value)
{
    size_t count = 0;
    cor_vec_each (const struct cor_informer, informer, &feed->informers)
        count += cor_store_count(cor_informer_store(informer), index, ns, value);
    return count;
}

void cor_feed_index_values(const struct cor_feed *feed, const struct cor_index *index,
                           json_t *values)
{
    cor_vec_each (const struct cor_informer, informer, &feed->informers)
        cor_store_index_values(cor_informer_store(informer), index, values);
}

const char *cor_feed_api_version(const struct cor_feed *feed)
{
    return feed->api_version;
}

json_t *cor_feed_object_new(const struct cor_feed *feed, const struct cor_entry *entry)
{
    return cor_entry_object_new(entry, feed->api_version, feed->kind->name);
}

static bool is_selected(const struct cor_feed *feed, const struct cor_entry *entry)
{
    if (!feed->selector)
        return true;
    json_auto_t *labels = cor_entry_labels_new(entry);
    return cor_selector_matches(feed->selector, labels);
}

void cor_feed_learn(struct cor_feed *feed, struct cor_span object)
{
    if (feed->field_selector)
        return; /* only the server can tell whether the object passes it */
    bool is_in_our_version =
        cor_span_is(cor_span_get(object, "apiVersion"), feed->api_version ?: "");
    if (feed->informers.len == 0 || !(is_in_our_version || cor_fields_are_metadata(feed->fields)))
        return;
    cor_auto(cor_entry) entry = cor_entry_new(feed->fields, object);
    struct cor_informer *informer = entry ? informer_for(feed, cor_entry_key(entry)) : NULL;
    if (informer && is_selected(feed, entry))
        cor_informer_learn(informer, entry);
    else if (informer)
        cor_feed_learn_gone(feed, cor_entry_key(entry), cor_entry_uid(entry),
                            cor_entry_version(entry));
}

void cor_feed_learn_gone(struct cor_feed *feed, const char *key, const char *uid,
                         const char *version)
{
    struct cor_informer *informer = informer_for(feed, key);
    if (informer)
        cor_informer_learn_gone(informer, key, uid, version);
}
