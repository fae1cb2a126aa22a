#include "cluster/shared_informer.h"

#include "cache/whole_cache.h"
#include "cluster/cluster.h"
#include "cluster/crd.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct subscriber {
    cor_change_fn *on_change;
    void *arg;
};

struct cor_shared_informer {
    struct cor_cluster *cluster;
    const struct cor_kind *kind;
    const char *const *namespaces; /* NULL for all */
    struct cor_key only;           /* as in struct cor_watch, but never NULL */
    const char *one_namespace[2];  /* what `namespaces` points to, if that names one */
    bool is_uncached;
    bool is_dynamic;
    const char *selector_text;
    struct cor_selector *selector; /* NULL for every object */
    char *field_selector;
    /*
     * Subscribers with a strict `only_with` share an informer only if their terms are the same, and
     * it drops the objects that fail them. Terms that are only a hint can share one with
     * subscribers that want every object. Of an object that fails the hint, it then keeps just the
     * fields that those others read. Each of these three may be NULL.
     */
    const char *const *only_with;
    const char *const *hint;
    struct cor_fields *others_fields;
    struct cor_fields *fields;
    struct cor_vec indexes;
    struct cor_vec subscribers;
    int users; /* the controllers that want it to run */

    bool has_asked_discovery;
    bool has_vanished; /* the collection has answered 404 since the last discovery */
    enum cor_served served;
    struct cor_resource resource;
    char *api_version;
    struct cor_vec informers; /* one for each namespace, or one for all; or none */
    struct cor_whole_cache wholes;

    /* If the kind follows its storage version: an informer of its CRD alone, and that CRD. */
    struct cor_shared_informer *crd_informer;
    json_t *crd;
};

static void stop_informers(struct cor_shared_informer *shared)
{
    if (shared->informers.len > 0)
        cor_loop_trim_heap_soon(shared->cluster->loop);
    cor_vec_each (struct cor_informer, informer, &shared->informers)
        cor_informer_free(informer);
    cor_vec_release(&shared->informers);
    cor_whole_cache_release(&shared->wholes);
}

static void request_update(void *arg)
{
    const struct cor_shared_informer *shared = arg;
    cor_cluster_update_soon(shared->cluster);
}

static void on_crd_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    struct cor_shared_informer *shared = arg;
    if (before && after && cor_entry_is_alike(before, after))
        return;
    json_decref(shared->crd);
    shared->crd = after ? cor_shared_informer_object_new(shared->crd_informer, after) : NULL;
    if (cor_shared_informer_state(shared->crd_informer) == COR_KIND_SYNCED)
        cor_discovery_refresh(shared->cluster->discovery);
    request_update(shared);
}

static void follow_crd(struct cor_shared_informer *shared)
{
    cor_auto_free char *name = cor_crd_name_new(shared->kind);
    shared->crd_informer = cor_shared_informer_new(shared->cluster, &cor_crd_watch);
    shared->crd_informer->field_selector = cor_name_selector_new(name);
    cor_auto(cor_fields) fields = cor_fields_new(cor_crd_watch.fields);
    cor_shared_informer_subscribe(shared->crd_informer, &cor_crd_watch, fields,
                                  &(struct cor_vec){0}, on_crd_change, shared);
    cor_shared_informer_want(shared->crd_informer, true);
}

static const char *const *namespaces_for(const struct cor_cluster *cluster,
                                         const struct cor_watch *watch)
{
    return watch->is_cluster_wide ? NULL : cluster->namespaces;
}

static struct cor_key only_of(const struct cor_watch *watch)
{
    return watch->only ? *watch->only : (struct cor_key){"", ""};
}

static const char *const *strict_only_with(const struct cor_watch *watch)
{
    return watch->only_with_is_hint ? NULL : watch->only_with;
}

static const char *const *hint_of(const struct cor_watch *watch)
{
    return watch->only_with_is_hint ? watch->only_with : NULL;
}

static char *field_selector_new(const struct cor_watch *watch)
{
    const char *name = only_of(watch).name;
    return *name ? cor_name_selector_new(name) : cor_str_copy(watch->field_selector);
}

struct cor_shared_informer *cor_shared_informer_new(struct cor_cluster *cluster,
                                                    const struct cor_watch *watch)
{
    const struct cor_kind *kind = watch->kind;
    const char *selector = watch->selector;
    struct cor_shared_informer *shared = cor_alloc(sizeof *shared);
    *shared = (struct cor_shared_informer){
        .cluster = cluster,
        .kind = kind,
        .namespaces = namespaces_for(cluster, watch),
        .only = only_of(watch),
        .one_namespace = {only_of(watch).ns},
        .is_uncached = watch->is_uncached,
        .selector_text = selector,
        .selector = selector ? cor_selector_parse(selector, NULL) : NULL,
        .field_selector = field_selector_new(watch),
        .only_with = strict_only_with(watch),
        .hint = hint_of(watch),
        .fields = cor_fields_new(NULL),
    };
    assert(shared->selector || !selector);
    if (*shared->only.ns)
        shared->namespaces = shared->one_namespace;
    if (kind->follows_storage_version)
        follow_crd(shared);
    return shared;
}

struct cor_shared_informer *cor_shared_informer_dynamic_new(struct cor_cluster *cluster,
                                                            const struct cor_kind *kind)
{
    struct cor_shared_informer *shared =
        cor_shared_informer_new(cluster, &(struct cor_watch){.kind = kind});
    shared->is_dynamic = shared->has_asked_discovery = true;
    cor_vec_push(&shared->indexes, &cor_index_namespace);
    return shared;
}

void cor_shared_informer_free(struct cor_shared_informer *shared)
{
    if (!shared)
        return;
    stop_informers(shared);
    cor_shared_informer_free(shared->crd_informer);
    json_decref(shared->crd);
    cor_vec_each (struct subscriber, subscriber, &shared->subscribers)
        free(subscriber);
    cor_vec_release(&shared->subscribers);
    cor_vec_release(&shared->indexes);
    cor_fields_free(shared->fields);
    cor_fields_free(shared->others_fields);
    cor_selector_free(shared->selector);
    free(shared->field_selector);
    free(shared->api_version);
    free(shared);
}

const struct cor_kind *cor_shared_informer_kind(const struct cor_shared_informer *shared)
{
    return shared->kind;
}

static bool includes(const char *const *all, const char *const *some)
{
    for (; some && *some; some++) {
        if (!all || !cor_is_among(*some, all))
            return false;
    }
    return true;
}

static bool are_same_terms(const char *const *a, const char *const *b)
{
    return includes(a, b) && includes(b, a);
}

bool cor_shared_informer_suits(const struct cor_shared_informer *shared,
                               const struct cor_watch *watch)
{
    cor_auto_free char *field_selector = field_selector_new(watch);
    bool has_its_namespaces =
        cor_str_equal(shared->only.ns, only_of(watch).ns) &&
        (*shared->only.ns || shared->namespaces == namespaces_for(shared->cluster, watch));
    return cor_kind_equal(shared->kind, watch->kind) && !shared->is_dynamic &&
           shared->is_uncached == watch->is_uncached && has_its_namespaces &&
           cor_str_equal(shared->selector_text, watch->selector) &&
           cor_str_equal(shared->field_selector, field_selector) &&
           are_same_terms(shared->only_with, strict_only_with(watch)) &&
           (!shared->hint || !hint_of(watch) || are_same_terms(shared->hint, hint_of(watch)));
}

bool cor_shared_informer_watches_namespace(const struct cor_shared_informer *shared, const char *ns)
{
    return !shared->namespaces || !shared->resource.is_namespaced ||
           cor_is_among(ns, shared->namespaces);
}

static void add_others_fields(struct cor_shared_informer *shared, const struct cor_fields *fields)
{
    shared->others_fields = shared->others_fields ?: cor_fields_new(NULL);
    cor_fields_merge(shared->others_fields, fields);
}

void cor_shared_informer_subscribe(struct cor_shared_informer *shared,
                                   const struct cor_watch *watch, const struct cor_fields *fields,
                                   const struct cor_vec *indexes, cor_change_fn *on_change,
                                   void *arg)
{
    assert(shared->informers.len == 0);
    if (hint_of(watch) && !shared->hint) {
        /* No earlier subscriber has a hint, so all the fields so far are those of others. */
        shared->hint = hint_of(watch);
        add_others_fields(shared, shared->fields);
    } else if (shared->hint && !hint_of(watch)) {
        add_others_fields(shared, fields);
    }
    cor_fields_merge(shared->fields, fields);
    cor_vec_each (const struct cor_index, index, indexes) {
        if (!cor_vec_has(&shared->indexes, index))
            cor_vec_push(&shared->indexes, index);
    }
    cor_shared_informer_listen(shared, on_change, arg);
}

void cor_shared_informer_listen(struct cor_shared_informer *shared, cor_change_fn *on_change,
                                void *arg)
{
    struct subscriber *subscriber = cor_alloc(sizeof *subscriber);
    *subscriber = (struct subscriber){on_change, arg};
    cor_vec_push(&shared->subscribers, subscriber);
}

size_t cor_shared_informer_subscriber_count(const struct cor_shared_informer *shared)
{
    return shared->subscribers.len;
}

static void tell_subscribers(void *arg, const struct cor_entry *before,
                             const struct cor_entry *after)
{
    struct cor_shared_informer *shared = arg;
    if (before && !(after && cor_str_equal(cor_entry_version(before), cor_entry_version(after))))
        cor_whole_cache_remove(&shared->wholes, cor_entry_key(before));
    if (!after)
        cor_loop_trim_heap_soon(shared->cluster->loop);
    cor_vec_each (const struct subscriber, subscriber, &shared->subscribers)
        subscriber->on_change(subscriber->arg, before, after);
}

const char *const *cor_shared_informer_namespaces(const struct cor_shared_informer *shared)
{
    static const char *const all[] = {"", NULL};
    return shared->resource.is_namespaced && shared->namespaces ? shared->namespaces : all;
}

static void start_informer(struct cor_shared_informer *shared, const char *ns)
{
    struct cor_informer_options options = {
        .loop = shared->cluster->loop,
        .client = shared->cluster->client,
        .kind = shared->kind->name,
        .resource = shared->resource,
        .ns = ns,
        .label_selector = shared->selector_text,
        .field_selector = shared->field_selector,
        .only_with = shared->hint ?: shared->only_with,
        .fields = shared->fields,
        .others_fields = shared->hint ? shared->others_fields : NULL,
        .indexes = &shared->indexes,
        .lists_once = shared->cluster->lists_once,
        .on_change = tell_subscribers,
        .on_state = request_update,
        .arg = shared,
    };
    cor_vec_push(&shared->informers, cor_informer_new(&options));
}

static void start_or_stop(struct cor_shared_informer *shared)
{
    if (shared->users == 0 || shared->served != COR_SERVED_YES || shared->is_uncached) {
        stop_informers(shared);
    } else if (shared->informers.len == 0) {
        for (const char *const *ns = cor_shared_informer_namespaces(shared); *ns; ns++)
            start_informer(shared, *ns);
    }
}

static bool has_its_name(const struct cor_shared_informer *shared, const char *key)
{
    const char *slash = strchr(key, '/');
    return !*shared->only.name || cor_str_equal(slash ? slash + 1 : key, shared->only.name);
}

/* The informer that would hold `key`, or NULL. */
static struct cor_informer *informer_for(const struct cor_shared_informer *shared, const char *key)
{
    if (!has_its_name(shared, key))
        return NULL;
    const char *const *namespaces = cor_shared_informer_namespaces(shared);
    for (size_t i = 0; i < shared->informers.len; i++) {
        size_t len = strlen(namespaces[i]);
        if (len == 0 || (strncmp(key, namespaces[i], len) == 0 && key[len] == '/'))
            return shared->informers.items[i];
    }
    return NULL;
}

void cor_shared_informer_want(struct cor_shared_informer *shared, bool is_wanted)
{
    shared->users += is_wanted ? 1 : -1;
    start_or_stop(shared);
}

static size_t count_informers(const struct cor_shared_informer *shared,
                              enum cor_informer_state state)
{
    size_t count = 0;
    cor_vec_each (const struct cor_informer, informer, &shared->informers)
        count += cor_informer_state(informer) == state;
    return count;
}

/* If we may not read the CRD, we do not wait for it, and take the first version that is served. */
static bool awaits_crd(const struct cor_shared_informer *shared)
{
    const struct cor_shared_informer *crds = shared->crd_informer;
    return crds && cor_shared_informer_state(crds) == COR_KIND_UNKNOWN &&
           !count_informers(crds, COR_INFORMER_FORBIDDEN);
}

static enum cor_served find_version(const struct cor_shared_informer *shared, const char *version,
                                    struct cor_resource *resource)
{
    return cor_discovery_find(shared->cluster->discovery, shared->kind->group, version,
                              shared->kind->name, resource);
}

static enum cor_served find_resource(const struct cor_shared_informer *shared,
                                     struct cor_resource *resource)
{
    if (shared->has_vanished)
        return COR_SERVED_NO;
    if (awaits_crd(shared))
        return COR_SERVED_UNKNOWN;

    enum cor_served served = COR_SERVED_NO;
    const char *stored = cor_crd_storage_version(shared->crd);
    for (const char *const *version = shared->kind->versions; *version; version++) {
        if (cor_str_equal(*version, stored))
            served = find_version(shared, stored, resource);
    }
    for (const char *const *version = shared->kind->versions; *version; version++) {
        if (served == COR_SERVED_NO)
            served = find_version(shared, *version, resource);
    }
    if (served == COR_SERVED_NO && shared->kind->takes_any_version)
        served = find_version(shared, NULL, resource);
    return served;
}

void cor_shared_informer_update(struct cor_shared_informer *shared)
{
    /* Looking for a kind that has gone would keep discovery asking, though nobody wants it. */
    if (shared->is_dynamic && shared->users == 0) {
        shared->has_vanished = false;
        return;
    }
    if (shared->crd_informer)
        cor_shared_informer_update(shared->crd_informer);
    if (shared->cluster->has_discovery_result) {
        shared->has_asked_discovery = true;
        shared->has_vanished = false;
    }
    /* A 404 is newer than what discovery says, so believe it until discovery has asked again. */
    if (count_informers(shared, COR_INFORMER_UNSERVED)) {
        shared->has_vanished = true;
        cor_discovery_refresh(shared->cluster->discovery);
    }

    struct cor_resource resource;
    enum cor_served served = find_resource(shared, &resource);
    if (served == COR_SERVED_YES && !cor_resource_equal(&resource, &shared->resource)) {
        stop_informers(shared);
        shared->resource = resource;
        free(shared->api_version);
        shared->api_version = cor_api_version_new(resource.group, resource.version);
    }
    if (served != COR_SERVED_UNKNOWN)
        shared->served = served;
    start_or_stop(shared);
}

void cor_shared_informer_collect(const struct cor_shared_informer *shared,
                                 struct cor_vec *informers)
{
    if (shared->crd_informer)
        cor_shared_informer_collect(shared->crd_informer, informers);
    cor_vec_each (struct cor_informer, informer, &shared->informers)
        cor_vec_push(informers, informer);
}

enum cor_served cor_shared_informer_served(const struct cor_shared_informer *shared)
{
    return shared->served;
}

enum cor_kind_state cor_shared_informer_state(const struct cor_shared_informer *shared)
{
    if (shared->served == COR_SERVED_NO)
        return COR_KIND_UNSERVED;
    if (shared->is_uncached && shared->served == COR_SERVED_YES)
        return COR_KIND_SYNCED;
    size_t synced = count_informers(shared, COR_INFORMER_SYNCED);
    return synced > 0 && synced == shared->informers.len ? COR_KIND_SYNCED : COR_KIND_UNKNOWN;
}

bool cor_shared_informer_is_starting(const struct cor_shared_informer *shared)
{
    return !shared->has_asked_discovery || count_informers(shared, COR_INFORMER_STARTING) ||
           (shared->crd_informer && cor_shared_informer_is_starting(shared->crd_informer));
}

const struct cor_error *cor_shared_informer_failure(const struct cor_shared_informer *shared)
{
    cor_vec_each (const struct cor_informer, informer, &shared->informers) {
        if (cor_informer_failure(informer))
            return cor_informer_failure(informer);
    }
    return awaits_crd(shared) ? cor_shared_informer_failure(shared->crd_informer) : NULL;
}

bool cor_shared_informer_has_failed_for(const struct cor_shared_informer *shared,
                                        uint64_t duration_ms)
{
    cor_vec_each (const struct cor_informer, informer, &shared->informers) {
        if (cor_informer_has_failed_for(informer, duration_ms))
            return true;
    }
    return false;
}

bool cor_shared_informer_is_stale(const struct cor_shared_informer *shared)
{
    cor_vec_each (const struct cor_informer, informer, &shared->informers) {
        if (cor_informer_is_stale(informer))
            return true;
    }
    return false;
}

void cor_shared_informer_add_usage(const struct cor_shared_informer *shared,
                                   struct cor_shared_informer_usage *usage)
{
    cor_vec_each (const struct cor_informer, informer, &shared->informers) {
        const struct cor_map *entries = cor_store_entries(cor_informer_store(informer));
        usage->informers++;
        usage->failing += cor_informer_is_failing(informer);
        usage->objects += entries->len;
        cor_map_each (const struct cor_entry, entry, entries)
            usage->bytes += cor_entry_size(entry);
    }
}

const struct cor_resource *cor_shared_informer_resource(const struct cor_shared_informer *shared)
{
    return &shared->resource;
}

bool cor_shared_informer_keeps_status_field(const struct cor_shared_informer *shared,
                                            const char *field)
{
    if (shared->crd)
        return cor_crd_keeps_status_field(shared->crd, shared->resource.version, field);
    /* A kind that is served with no CRD behind it has no schema to prune by. */
    return shared->crd_informer &&
           cor_shared_informer_state(shared->crd_informer) != COR_KIND_UNKNOWN;
}

const struct cor_entry *cor_shared_informer_get(const struct cor_shared_informer *shared,
                                                const char *key)
{
    const struct cor_informer *informer = informer_for(shared, key);
    return informer ? cor_store_get(cor_informer_store(informer), key) : NULL;
}

void cor_shared_informer_list(const struct cor_shared_informer *shared, struct cor_vec *found)
{
    cor_vec_each (const struct cor_informer, informer, &shared->informers) {
        const struct cor_map *entries = cor_store_entries(cor_informer_store(informer));
        cor_map_each (const struct cor_entry, entry, entries)
            cor_vec_push(found, entry);
    }
    cor_vec_sort(found, cor_entry_compare);
}

void cor_shared_informer_find(const struct cor_shared_informer *shared,
                              const struct cor_index *index, const char *ns, const char *value,
                              struct cor_vec *found)
{
    cor_vec_each (const struct cor_informer, informer, &shared->informers)
        cor_store_find(cor_informer_store(informer), index, ns, value, found);
    cor_vec_sort(found, cor_entry_compare);
}

size_t cor_shared_informer_count(const struct cor_shared_informer *shared,
                                 const struct cor_index *index, const char *ns, const char *value)
{
    size_t count = 0;
    cor_vec_each (const struct cor_informer, informer, &shared->informers)
        count += cor_store_count(cor_informer_store(informer), index, ns, value);
    return count;
}

void cor_shared_informer_index_values(const struct cor_shared_informer *shared,
                                      const struct cor_index *index, json_t *values)
{
    cor_vec_each (const struct cor_informer, informer, &shared->informers)
        cor_store_index_values(cor_informer_store(informer), index, values);
}

const char *cor_shared_informer_api_version(const struct cor_shared_informer *shared)
{
    return shared->api_version;
}

json_t *cor_shared_informer_object_new(const struct cor_shared_informer *shared,
                                       const struct cor_entry *entry)
{
    return cor_entry_object_new(entry, NULL, shared->api_version, shared->kind->name);
}

const struct cor_entry *cor_shared_informer_whole(const struct cor_shared_informer *shared,
                                                  const char *key, const char *version)
{
    return cor_whole_cache_get(&shared->wholes, key, version);
}

static bool is_selected(const struct cor_shared_informer *shared, const struct cor_entry *entry)
{
    if (!shared->selector)
        return true;
    json_auto_t *labels = cor_entry_labels_new(entry);
    return cor_selector_matches(shared->selector, labels);
}

/*
 * A reply in another version than ours has other fields, so it is of use only if we keep nothing
 * but metadata.
 */
void cor_shared_informer_learn(struct cor_shared_informer *shared, struct cor_span object)
{
    if (shared->field_selector && !*shared->only.name)
        return; /* only the server can tell whether the object passes it */
    bool is_in_our_version =
        cor_span_is(cor_span_get(object, "apiVersion"), shared->api_version ?: "");
    if (shared->informers.len == 0 ||
        !(is_in_our_version || cor_fields_are_metadata(shared->fields)))
        return;
    cor_auto(cor_entry) entry = cor_entry_new(shared->fields, object);
    struct cor_informer *informer = entry ? informer_for(shared, cor_entry_key(entry)) : NULL;
    if (!informer)
        return;

    const char *key = cor_entry_key(entry);
    if (is_selected(shared, entry))
        cor_informer_learn(informer, entry);
    else
        cor_informer_learn_gone(informer, key, cor_entry_uid(entry), cor_entry_version(entry));

    const struct cor_entry *cached = cor_shared_informer_get(shared, key);
    if (shared->is_dynamic && is_in_our_version && cached &&
        cor_str_equal(cor_entry_version(cached), cor_entry_version(entry)))
        cor_whole_cache_put(&shared->wholes, object);
}

void cor_shared_informer_learn_gone(struct cor_shared_informer *shared, const char *key,
                                    const char *uid, const char *version)
{
    struct cor_informer *informer = informer_for(shared, key);
    if (informer)
        cor_informer_learn_gone(informer, key, uid, version);
}
