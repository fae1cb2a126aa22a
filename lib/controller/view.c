#include "controller/view.h"

#include "base/text.h"
#include "controller/dependencies.h"
#include "controller/dynamic_sources.h"
#include "controller/field_check.h"
#include "controller/label_index.h"
#include "controller/owner_labels.h"
#include "object/object.h"
#include "poll/samples.h"

#include <stdlib.h>
#include <string.h>

/* The part of a view that a look-up changes. It is apart, so that the view itself can be const. */
struct memo {
    struct cor_buf fault;
    bool awaits_kind;
    json_t *unreadable;      /* a list, or NULL */
    struct cor_vec lent;     /* trees to free with the view */
    struct cor_vec borrowed; /* live reads, whose trees go back with the view */
    struct cor_vec tracked;  /* of struct cor_tracked_object */
    struct cor_map *objects; /* at each source's position, those parsed so far, by key */
    size_t source_count;
};

struct cor_view {
    const struct cor_sources *sources;
    struct cor_live_reads *reads;
    struct cor_lookups *lookups; /* NULL unless they are recorded */
    const struct cor_vec *outcomes;
    int64_t now;
    struct memo *memo;
    const struct cor_view *outer;   /* of a scope */
    const char *checked_controller; /* NULL unless its reads of fields are checked */
};

struct cor_view *cor_view_new(const struct cor_sources *sources, struct cor_live_reads *reads,
                              int64_t now)
{
    struct cor_view *view = cor_alloc(sizeof *view);
    *view = (struct cor_view){
        .sources = sources,
        .reads = reads,
        .now = now,
        .memo = cor_alloc(sizeof(struct memo)),
    };
    return view;
}

struct cor_view *cor_view_scope_new(const struct cor_view *view)
{
    struct cor_view *scope = cor_view_new(view->sources, view->reads, view->now);
    scope->lookups = view->lookups;
    scope->outcomes = view->outcomes;
    scope->checked_controller = view->checked_controller;
    scope->outer = view->outer ?: view;
    return scope;
}

void cor_view_free(struct cor_view *view)
{
    if (!view)
        return;
    struct memo *memo = view->memo;
    for (size_t i = 0; i < memo->source_count; i++)
        cor_map_release(&memo->objects[i]);
    free(memo->objects);
    cor_vec_each (struct cor_tracked_object, tracked, &memo->tracked)
        cor_tracked_object_free(tracked);
    cor_vec_release(&memo->tracked);
    cor_vec_each (json_t, json, &memo->lent)
        json_decref(json);
    cor_vec_release(&memo->lent);
    cor_vec_each (struct cor_live_read, read, &memo->borrowed)
        cor_live_read_return(read);
    cor_vec_release(&memo->borrowed);
    cor_buf_release(&memo->fault);
    json_decref(memo->unreadable);
    free(memo);
    free(view);
}

void cor_view_fault(const struct cor_view *view, const char *format, ...)
{
    view = view->outer ?: view;
    if (view->memo->fault.len > 0)
        return;
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(&view->memo->fault, format, args);
    va_end(args);
}

const char *cor_view_first_fault(const struct cor_view *view)
{
    return (view->outer ?: view)->memo->fault.data;
}

struct cor_live_reads *cor_view_reads(const struct cor_view *view)
{
    return view->reads;
}

void cor_view_record_lookups(struct cor_view *view, struct cor_lookups *lookups)
{
    view->lookups = lookups;
}

void cor_view_check_fields(struct cor_view *view, const char *controller)
{
    if (cor_field_check_is_on())
        view->checked_controller = controller;
}

/* NULL unless the view is checked. */
static struct cor_tracked_object *tracked_new(const struct cor_view *view,
                                              const struct cor_source *source, const json_t *object,
                                              const struct cor_fields *visited)
{
    const char *controller = view->checked_controller;
    return controller ? cor_tracked_object_new(object, controller, source, visited) : NULL;
}

void cor_view_track(const struct cor_view *view, const struct cor_source *source,
                    const json_t *object)
{
    if (view->checked_controller && object)
        cor_vec_push(&view->memo->tracked, tracked_new(view, source, object, NULL));
}

static void record(const struct cor_view *view, struct cor_lookup lookup)
{
    if (view->lookups)
        cor_lookups_add(view->lookups, lookup);
}

static const struct cor_vec *dynamic_sources(const struct cor_view *view)
{
    return cor_dynamic_sources_all(view->sources->dynamic);
}

/* A dynamic kind may equal a declared one, so it is known by its address. */
static const struct cor_source *source_for(const struct cor_view *view, const struct cor_kind *kind)
{
    cor_vec_each (const struct cor_source, source, dynamic_sources(view)) {
        if (source->watch->kind == kind)
            return source;
    }
    cor_each_source (source, view->sources) {
        if (cor_kind_equal(source->watch->kind, kind))
            return source;
    }
    return NULL;
}

static const struct cor_source *declared(const struct cor_view *view, const struct cor_kind *kind)
{
    const struct cor_source *source = source_for(view, kind);
    if (!source)
        cor_view_fault(view, "kind '%s' is not declared", kind->name);
    return source;
}

static struct cor_map *parsed_objects(const struct cor_view *view, const struct cor_source *source)
{
    struct memo *memo = view->memo;
    if (source->position >= memo->source_count) {
        size_t count = view->sources->len + dynamic_sources(view)->len;
        memo->objects = cor_resize(memo->objects, count, sizeof *memo->objects);
        while (memo->source_count < count)
            memo->objects[memo->source_count++] = (struct cor_map){0};
    }
    return &memo->objects[source->position];
}

static const char *first_access_name(unsigned access)
{
    static const char *const names[] = {"COR_READ", "COR_CREATE", "COR_UPDATE", "COR_DELETE",
                                        "COR_UPDATE_STATUS"};
    return names[__builtin_ctz(access)];
}

static const struct cor_source *usable(const struct cor_view *view, const struct cor_kind *kind,
                                       unsigned access)
{
    const struct cor_source *source = declared(view, kind);
    if (!source)
        return NULL;
    if ((source->watch->access & access) != access)
        cor_view_fault(view, "kind '%s' is not declared with that access: %s", kind->name,
                       first_access_name(access & ~source->watch->access));
    else if (cor_shared_informer_state(source->informer) != COR_KIND_SYNCED)
        cor_view_fault(view, "kind '%s' is not synced", kind->name);
    else
        return source;
    return NULL;
}

static const struct cor_source *dynamic_source_of(const struct cor_view *view, const json_t *object)
{
    cor_vec_each (const struct cor_source, source, dynamic_sources(view)) {
        if (cor_is_kind(object, source->watch->kind) &&
            cor_shared_informer_state(source->informer) == COR_KIND_SYNCED &&
            cor_is(object, cor_shared_informer_api_version(source->informer), "apiVersion"))
            return source;
    }
    return NULL;
}

static bool has_lent(const struct cor_view *view, const struct cor_source *source,
                     const json_t *object)
{
    cor_auto_free char *key = cor_key_text_new(cor_key_of(object));
    return cor_map_get(parsed_objects(view, source), key) == object ||
           cor_view_is_whole(view, source, object);
}

static bool has_cached(const struct cor_source *source, const json_t *object)
{
    cor_auto_free char *key = cor_key_text_new(cor_key_of(object));
    const struct cor_entry *entry = cor_shared_informer_get(source->informer, key);
    return entry && cor_str_equal(cor_entry_uid(entry), cor_uid(object));
}

/*
 * A kind can be both declared and dynamic, perhaps in two clusters. The declared source then has
 * the objects that it caches and the other has not lent, and the new ones if it allows the write.
 */
static bool prefers_declared(const struct cor_view *view, const struct cor_source *source,
                             const struct cor_source *dynamic, const json_t *object,
                             unsigned access)
{
    if (!*cor_uid(object))
        return (source->watch->access & access) == access;
    return has_cached(source, object) && !has_lent(view, dynamic, object);
}

const struct cor_source *cor_view_source_of(const struct cor_view *view, const json_t *object,
                                            unsigned access)
{
    const struct cor_source *dynamic = dynamic_source_of(view, object);
    cor_each_source (source, view->sources) {
        if (cor_is_kind(object, source->watch->kind) &&
            (!dynamic || prefers_declared(view, source, dynamic, object, access)))
            return usable(view, source->watch->kind, access);
    }
    if (dynamic)
        return usable(view, dynamic->watch->kind, access);
    cor_view_fault(view, "kind '%s' is not declared", cor_kind_name(object));
    return NULL;
}

enum cor_kind_state cor_view_state(const struct cor_view *view, const struct cor_kind *kind)
{
    const struct cor_source *source = declared(view, kind);
    return source ? cor_shared_informer_state(source->informer) : COR_KIND_UNKNOWN;
}

bool cor_view_shows(const struct cor_view *view, const struct cor_kind *kind)
{
    const struct cor_source *source = source_for(view, kind);
    return source && cor_shared_informer_state(source->informer) == COR_KIND_SYNCED;
}

static void note_if_pending(const struct cor_view *view, const struct cor_error *err)
{
    (view->outer ?: view)->memo->awaits_kind |= err->code == COR_E_PENDING;
}

bool cor_view_awaits_kind(const struct cor_view *view)
{
    return view->memo->awaits_kind;
}

static bool fail_misused(const struct cor_view *view, const char *fault, struct cor_error *err)
{
    cor_view_fault(view, "%s", fault);
    return cor_fail(err, COR_E_BUG, "%s", fault);
}

const struct cor_kind *cor_view_find_kind(const struct cor_view *view, struct cor_kind_query query,
                                          struct cor_error *err)
{
    if (!view->sources->dynamic || !view->lookups) {
        fail_misused(view, "only a reconciler with 'dynamic_access' can find a kind", err);
        return NULL;
    }
    err = err ?: &(struct cor_error){0};
    const struct cor_source *source = cor_dynamic_sources_find(view->sources->dynamic, query, err);
    if (source)
        return source->watch->kind;
    record(view, cor_kind_lookup(NULL));
    note_if_pending(view, err);
    return NULL;
}

bool cor_view_watch(const struct cor_view *view, const struct cor_kind *kind, struct cor_error *err)
{
    const struct cor_source *source = source_for(view, kind);
    if (!source || !source->is_dynamic)
        return fail_misused(view, "the kind to watch is not from cor_view_find_kind()", err);
    record(view, cor_kind_lookup(source));
    err = err ?: &(struct cor_error){0};
    if (cor_dynamic_source_watch(source, err))
        return true;
    if (err->code == COR_E_NOT_FOUND)
        record(view, cor_kind_lookup(NULL)); /* Discovery has yet to see that the kind has gone. */
    note_if_pending(view, err);
    return false;
}

int64_t cor_view_now(const struct cor_view *view)
{
    return view->now;
}

const struct cor_kind *cor_view_kind(const struct cor_view *view, size_t index)
{
    return index < view->sources->len ? view->sources->items[index].watch->kind : NULL;
}

const char *cor_view_api_version(const struct cor_view *view, const struct cor_kind *kind)
{
    const struct cor_source *source = usable(view, kind, 0);
    return source ? cor_shared_informer_api_version(source->informer) : "";
}

bool cor_view_discover(const struct cor_view *view, const char *api_version, const char *kind,
                       struct cor_served_kind *served, struct cor_error *err)
{
    cor_auto_free char *group = cor_api_group_new(api_version);
    const char *version = cor_api_version_in_group(api_version);
    struct cor_resource resource;
    switch (
        cor_discovery_find(view->sources->cluster->discovery, group, version, kind, &resource)) {
    case COR_SERVED_YES:
        *served = (struct cor_served_kind){.is_namespaced = resource.is_namespaced};
        memcpy(served->plural, resource.plural, sizeof served->plural);
        return true;
    case COR_SERVED_NO:
        return cor_fail(err, COR_E_NOT_FOUND, "the server has no kind '%s' in '%s'", kind,
                        api_version);
    default:
        return cor_fail(err, COR_E_UNAVAILABLE, "the server cannot say what '%s' has", api_version);
    }
}

const char *cor_view_setting(const struct cor_view *view, const char *name)
{
    const char *value = cor_get_str(view->sources->settings, name);
    return value && *value ? value : NULL;
}

json_t *cor_view_lend(const struct cor_view *view, json_t *json)
{
    cor_vec_push(&view->memo->lent, json);
    return json;
}

static void note_if_unreadable(const struct cor_view *view, const json_t *object)
{
    if (!cor_is_unreadable(object))
        return;
    struct memo *memo = (view->outer ?: view)->memo;
    memo->unreadable = memo->unreadable ?: cor_array_new();
    cor_list_add(memo->unreadable, object);
}

const json_t *cor_view_unreadable(const struct cor_view *view)
{
    return view->memo->unreadable;
}

static const json_t *parse(const struct cor_view *view, const struct cor_source *source,
                           const struct cor_entry *entry)
{
    struct cor_map *objects = parsed_objects(view, source);
    const json_t *object = cor_map_get(objects, cor_entry_key(entry));
    if (!object) {
        object = cor_view_lend(view, cor_source_object_new(source, entry));
        cor_map_put(objects, cor_entry_key(entry), object);
        cor_view_track(view, source, object);
        note_if_unreadable(view, object);
    }
    return object;
}

/*
 * Parses those of `entries` that parse() has not, all together, which is faster. Such objects share
 * their equal parts, so a field check could not tell a part's place by its address.
 */
static void parse_ahead(const struct cor_view *view, const struct cor_source *source,
                        const struct cor_vec *entries)
{
    if (view->checked_controller)
        return;
    struct cor_map *objects = parsed_objects(view, source);
    cor_auto_vec unparsed = {0};
    cor_vec_each (const struct cor_entry, entry, entries) {
        if (!cor_map_get(objects, cor_entry_key(entry)))
            cor_vec_push(&unparsed, entry);
    }
    if (unparsed.len < 2)
        return;

    const json_t *parsed = cor_view_lend(view, cor_source_objects_new(source, &unparsed));
    for (size_t i = 0; i < unparsed.len; i++) {
        cor_map_put(objects, cor_entry_key(unparsed.items[i]), cor_at(parsed, i));
        note_if_unreadable(view, cor_at(parsed, i));
    }
}

/* NULL unless the read has succeeded. */
static const json_t *object_of(const struct cor_view *view, struct cor_live_read *read)
{
    if (!read->entry)
        return NULL;
    const json_t *object = cor_live_read_borrow(read);
    cor_vec_push(&view->memo->borrowed, read);
    note_if_unreadable(view, object);
    return object;
}

static const json_t *name_clash_at(const struct cor_view *view, const struct cor_source *source,
                                   struct cor_key key)
{
    if (!view->reads)
        return NULL;
    cor_vec_each (struct cor_live_read, read, &view->reads->name_clashes) {
        if (read->source == source && cor_str_equal(read->name, key.name) &&
            cor_str_equal(read->ns, key.ns))
            return object_of(view, read);
    }
    return NULL;
}

static bool watches_namespace(const struct cor_view *view, const struct cor_source *source,
                              const char *ns)
{
    bool is_watched =
        cor_shared_informer_watches_namespace(source->informer, ns) && !source->watch->is_uncached;
    if (!is_watched)
        cor_view_fault(view, "kind '%s' is not watched in namespace '%s'",
                       source->watch->kind->name, ns);
    return is_watched;
}

/* Records a look-up of `key`, and fills `*entry`. Returns the source, or NULL if there is none. */
static const struct cor_source *look_up_key(const struct cor_view *view, enum cor_lookup_type type,
                                            const struct cor_kind *kind, struct cor_key key,
                                            const struct cor_entry **entry)
{
    const struct cor_source *source = usable(view, kind, 0);
    /* The name "a/b" with no namespace must not find the object "b" in namespace "a". */
    if (!source || !watches_namespace(view, source, key.ns) || strchr(key.name, '/'))
        return NULL;

    cor_auto_free char *text = cor_key_text_new(key);
    record(view, (struct cor_lookup){type, source, .name = text});
    *entry = cor_shared_informer_get(source->informer, text);
    return source;
}

const json_t *cor_view_get(const struct cor_view *view, const struct cor_kind *kind,
                           struct cor_key key)
{
    const struct cor_entry *entry;
    const struct cor_source *source = look_up_key(view, COR_LOOKUP_OBJECT, kind, key, &entry);
    if (!source)
        return NULL;
    return entry ? parse(view, source, entry) : name_clash_at(view, source, key);
}

bool cor_view_has(const struct cor_view *view, const struct cor_kind *kind, struct cor_key key)
{
    const struct cor_entry *entry;
    const struct cor_source *source = look_up_key(view, COR_LOOKUP_PRESENCE, kind, key, &entry);
    return source && (entry || name_clash_at(view, source, key));
}

static const struct cor_source *indexed(const struct cor_view *view, const struct cor_kind *kind,
                                        const struct cor_index *index)
{
    const struct cor_source *source = usable(view, kind, 0);
    if (!source || cor_vec_has(&source->indexes, index))
        return source;
    cor_view_fault(view, "kind '%s' is not declared with that index", kind->name);
    return NULL;
}

/* Records a look-up of what `ns` has under `value`. Returns the source to ask, or NULL if none. */
static const struct cor_source *look_up(const struct cor_view *view, enum cor_lookup_type type,
                                        const struct cor_kind *kind, const struct cor_index *index,
                                        const char *ns, const char *value)
{
    const struct cor_source *source = indexed(view, kind, index);
    if (!source || !value || !(index->spans_namespaces || watches_namespace(view, source, ns)))
        return NULL;
    cor_auto_free char *bucket = cor_bucket_name_new(index, ns, value);
    record(view, (struct cor_lookup){type, source, index, bucket});
    return source;
}

const json_t *cor_view_find(const struct cor_view *view, const struct cor_kind *kind,
                            const struct cor_index *index, const char *ns, const char *value)
{
    const struct cor_source *source = look_up(view, COR_LOOKUP_BUCKET, kind, index, ns, value);
    cor_auto_vec found = {0};
    if (source) {
        cor_shared_informer_find(source->informer, index, ns, value, &found);
        parse_ahead(view, source, &found);
    }

    json_t *list = cor_view_lend(view, cor_array_new());
    cor_vec_each (const struct cor_entry, entry, &found)
        cor_list_add(list, parse(view, source, entry));
    return list;
}

size_t cor_view_count(const struct cor_view *view, const struct cor_kind *kind,
                      const struct cor_index *index, const char *ns, const char *value)
{
    const struct cor_source *source = look_up(view, COR_LOOKUP_COUNT, kind, index, ns, value);
    return source ? cor_shared_informer_count(source->informer, index, ns, value) : 0;
}

void cor_view_visit_keys(const struct cor_view *view, const struct cor_kind *kind,
                         const struct cor_index *index, const char *ns, const char *value,
                         void (*visit)(void *arg, struct cor_key key), void *arg)
{
    const struct cor_source *source = look_up(view, COR_LOOKUP_COUNT, kind, index, ns, value);
    cor_auto_vec found = {0};
    if (source)
        cor_shared_informer_find(source->informer, index, ns, value, &found);

    cor_vec_each (const struct cor_entry, entry, &found) {
        cor_auto_free char *text = cor_str_copy(cor_entry_key(entry));
        visit(arg, cor_key_split(text));
    }
}

void cor_view_visit(const struct cor_view *view, const struct cor_kind *kind,
                    const struct cor_index *index, const char *ns, const char *value,
                    void (*visit)(void *arg, const json_t *object), void *arg)
{
    const struct cor_source *source = look_up(view, COR_LOOKUP_BUCKET, kind, index, ns, value);
    cor_auto_vec found = {0};
    if (source)
        cor_shared_informer_find(source->informer, index, ns, value, &found);

    cor_vec_each (const struct cor_entry, entry, &found) {
        json_auto_t *object = cor_source_object_new(source, entry);
        __attribute__((unused)) cor_auto(cor_tracked_object) tracked =
            tracked_new(view, source, object, NULL);
        note_if_unreadable(view, object);
        visit(arg, object);
    }
}

static void record_selection(const struct cor_view *view, const struct cor_kind *kind,
                             const char *ns, const struct cor_label_query *query)
{
    cor_each (value, query->memberships)
        look_up(view, COR_LOOKUP_COUNT, kind, &cor_index_labels, ns, cor_as_str(value));
    cor_each (value, query->contents)
        look_up(view, COR_LOOKUP_BUCKET, kind, &cor_index_labels, ns, cor_as_str(value));
}

/* Adds the names of those under `value` that match, as keys of the mapping `names`. */
static void add_matching(json_t *names, const struct cor_source *source, const char *ns,
                         const char *value, const struct cor_selector *selector)
{
    cor_auto_vec found = {0};
    cor_shared_informer_find(source->informer, &cor_index_labels, ns, value, &found);
    cor_vec_each (const struct cor_entry, entry, &found) {
        json_auto_t *labels = cor_entry_labels_new(entry);
        const char *key = cor_entry_key(entry);
        const char *slash = strchr(key, '/');
        if (cor_selector_matches(selector, labels))
            cor_set_bool(names, true, slash ? slash + 1 : key);
    }
}

const json_t *cor_view_select(const struct cor_view *view, const struct cor_kind *kind,
                              const char *ns, const struct cor_selector *selector)
{
    const struct cor_source *source = indexed(view, kind, &cor_index_labels);
    if (!source || !watches_namespace(view, source, ns))
        return cor_view_lend(view, cor_array_new());

    cor_auto(cor_label_query) query = cor_label_query_new(selector);
    record_selection(view, kind, ns, query);
    json_auto_t *names = cor_object_new();
    cor_each (value, query->candidates)
        add_matching(names, source, ns, cor_as_str(value), selector);
    return cor_view_lend(view, cor_sorted_keys_new(names));
}

void cor_view_index_values(const struct cor_view *view, const struct cor_kind *kind,
                           const struct cor_index *index, json_t *values)
{
    const struct cor_source *source = indexed(view, kind, index);
    if (!source)
        return;
    record(view, (struct cor_lookup){COR_LOOKUP_BUCKETS, source, index, ""});
    cor_shared_informer_index_values(source->informer, index, values);
}

const json_t *cor_view_owned(const struct cor_view *view, const struct cor_kind *kind,
                             const json_t *owner)
{
    const struct cor_source *source = source_for(view, kind);
    if (source && source->watch->is_owned_by_label)
        return cor_view_marked_by(view, source, owner);

    json_t *list = cor_view_lend(view, cor_array_new());
    cor_each (object, cor_view_find(view, kind, &cor_index_controller, "", cor_uid(owner))) {
        if (cor_is_controlled_by(object, owner))
            cor_list_add(list, object);
    }
    return list;
}

void cor_view_visit_owned(const struct cor_view *view, const struct cor_kind *kind,
                          const json_t *owner, const char *const *fields,
                          void (*visit)(void *arg, const json_t *object), void *arg)
{
    const struct cor_index *index = &cor_index_controller;
    const char *uid = cor_uid(owner);
    const struct cor_source *source = look_up(view, COR_LOOKUP_BUCKET, kind, index, "", uid);
    cor_auto_vec found = {0};
    if (source)
        cor_shared_informer_find(source->informer, index, "", uid, &found);

    cor_auto(cor_fields) kept = found.len > 0 ? cor_fields_new(fields) : NULL;
    if (kept && !cor_fields_include(source->needed_fields, kept)) {
        cor_view_fault(view, "a visit of kind '%s' asks for a field that is not declared",
                       kind->name);
        return;
    }
    cor_vec_each (const struct cor_entry, entry, &found) {
        json_auto_t *object = cor_entry_object_new(
            entry, kept, cor_shared_informer_api_version(source->informer), kind->name);
        __attribute__((unused)) cor_auto(cor_tracked_object) tracked =
            tracked_new(view, source, object, kept);
        note_if_unreadable(view, object);
        if (cor_is_controlled_by(object, owner))
            visit(arg, object);
    }
}

const json_t *cor_view_cycle(const struct cor_view *view, struct cor_key key)
{
    const struct cor_dependencies *dependencies = view->sources->dependencies;
    return dependencies ? cor_dependencies_cycle(dependencies, key) : NULL;
}

bool cor_view_sample(const struct cor_view *view, const json_t *primary, int64_t *value)
{
    const struct cor_sample_table *samples = view->sources->samples;
    return samples && cor_sample_table_get(samples, primary, value);
}

const json_t *cor_view_read(const struct cor_view *view, const struct cor_kind *kind,
                            struct cor_key key, struct cor_error *err)
{
    return cor_view_read_as(view, kind, NULL, key, err);
}

const json_t *cor_view_read_as(const struct cor_view *view, const struct cor_kind *kind,
                               const char *api_version, struct cor_key key, struct cor_error *err)
{
    const struct cor_source *source = usable(view, kind, COR_READ);
    if (!view->reads)
        cor_view_fault(view, "a map function cannot read '%s' whole", kind->name);
    if (!source || !view->reads) {
        cor_fail(err, COR_E_BUG, "%s", cor_view_first_fault(view));
        return NULL;
    }

    cor_auto_free char *text = cor_key_text_new(key);
    record(view, (struct cor_lookup){COR_LOOKUP_OBJECT, source, .name = text});
    struct cor_live_read *read = cor_live_reads_make(
        view->reads, source, api_version ?: cor_shared_informer_api_version(source->informer), key);
    if (!read->entry)
        cor_fail(err, read->code, "cannot read %s '%s': %s", kind->name, key.name,
                 read->message ?: "no answer yet");
    return object_of(view, read);
}

/* Answers the read of `cached` without a request, if that very version has been kept whole. */
static void recall(const struct cor_view *view, const struct cor_source *source,
                   const json_t *cached)
{
    const char *api_version = cor_get_str(cached, "apiVersion");
    struct cor_key key = cor_key_of(cached);
    if (!source->is_dynamic || !view->reads ||
        cor_live_reads_get(view->reads, source, api_version, key))
        return;
    cor_auto_free char *text = cor_key_text_new(key);
    const struct cor_entry *whole =
        cor_shared_informer_whole(source->informer, text, cor_resource_version(cached));
    if (whole)
        cor_live_read_recall(cor_live_reads_make(view->reads, source, api_version, key), whole);
}

const json_t *cor_view_whole(const struct cor_view *view, const json_t *cached,
                             struct cor_error *err)
{
    const struct cor_source *source = cor_view_source_of(view, cached, COR_READ);
    if (!source) {
        cor_fail(err, COR_E_BUG, "%s", cor_view_first_fault(view));
        return NULL;
    }

    recall(view, source, cached);
    err = err ?: &(struct cor_error){0};
    const json_t *whole = cor_view_read_as(
        view, source->watch->kind, cor_get_str(cached, "apiVersion"), cor_key_of(cached), err);
    if (!whole && err->code != COR_E_NOT_FOUND)
        return NULL;
    if (!cor_str_equal(cor_resource_version(whole), cor_resource_version(cached))) {
        cor_fail(err, COR_E_CONFLICT, "%s '%s' has changed", cor_kind_name(cached),
                 cor_name(cached));
        return NULL;
    }
    return whole;
}

bool cor_view_is_whole(const struct cor_view *view, const struct cor_source *source,
                       const json_t *object)
{
    if (!view->reads)
        return false;
    const struct cor_live_read *read = cor_live_reads_get(
        view->reads, source, cor_get_str_or(object, "", "apiVersion"), cor_key_of(object));
    return read && read->object == object;
}

bool cor_view_is_forbidden(const struct cor_view *view, const struct cor_kind *kind)
{
    if (cor_view_state(view, kind) != COR_KIND_UNKNOWN)
        return false;
    const struct cor_source *source = declared(view, kind);
    const struct cor_error *failure = source ? cor_shared_informer_failure(source->informer) : NULL;
    return failure && failure->code == COR_E_FORBIDDEN;
}

bool cor_view_keeps_status_field(const struct cor_view *view, const struct cor_kind *kind,
                                 const char *field)
{
    const struct cor_source *source = declared(view, kind);
    return source && (view->sources->is_offline ||
                      cor_shared_informer_keeps_status_field(source->informer, field));
}

void cor_view_show_outcomes(struct cor_view *view, const struct cor_vec *outcomes)
{
    view->outcomes = outcomes;
}

const struct cor_outcome *cor_view_outcome(const struct cor_view *view, size_t index)
{
    return view->outcomes && index < view->outcomes->len ? view->outcomes->items[index] : NULL;
}

char *cor_view_failures_new(const struct cor_view *view, cor_wording_fn *word, const void *arg)
{
    struct cor_buf message = {0};
    cor_each_outcome (outcome, view) {
        if (outcome->result != COR_FAILED)
            continue;
        cor_auto_free char *failure = word ? word(outcome, arg) : cor_str_copy(outcome->message);
        if (failure) {
            cor_buf_separate(&message, "; ");
            cor_buf_add_str(&message, failure);
        }
    }
    return cor_buf_take(&message);
}
