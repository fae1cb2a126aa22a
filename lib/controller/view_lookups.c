/* Look-ups in the cache: by key, index, selector or owner. */
#include "controller/view_internal.h"

#include "controller/dynamic_sources.h"
#include "controller/label_index.h"
#include "controller/owner_labels.h"
#include "object/object.h"

#include <string.h>

struct cor_map *cor_view_parsed_objects(const struct cor_view *view,
                                        const struct cor_source *source)
{
    struct cor_view_memo *memo = view->memo;
    if (source->position >= memo->source_count) {
        size_t count = view->sources->len + cor_dynamic_sources_all(view->sources->dynamic)->len;
        memo->objects = cor_resize(memo->objects, count, sizeof *memo->objects);
        while (memo->source_count < count)
            memo->objects[memo->source_count++] = (struct cor_map){0};
    }
    return &memo->objects[source->position];
}

static const json_t *parse(const struct cor_view *view, const struct cor_source *source,
                           const struct cor_entry *entry)
{
    struct cor_map *objects = cor_view_parsed_objects(view, source);
    const json_t *object = cor_map_get(objects, cor_entry_key(entry));
    if (!object) {
        object = cor_view_lend(view, cor_source_object_new(source, entry));
        cor_map_put(objects, cor_entry_key(entry), object);
        cor_view_track(view, source, object);
        cor_view_note_if_unreadable(view, object);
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
    struct cor_map *objects = cor_view_parsed_objects(view, source);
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
        cor_view_note_if_unreadable(view, cor_at(parsed, i));
    }
}

static bool watches_namespace(const struct cor_view *view, const struct cor_source *source,
                              const char *ns)
{
    if (!ns) {
        cor_view_fault(view, "a look-up of kind '%s' has a NULL namespace",
                       source->watch->kind->name);
        return false;
    }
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
    const struct cor_source *source = cor_view_usable_source(view, kind, 0);
    if (source && cor_key_is_incomplete(source, key))
        return NULL;
    key.ns = key.ns ?: "";
    /* The name "a/b" with no namespace must not find the object "b" in namespace "a". */
    if (!source || !watches_namespace(view, source, key.ns) || strchr(key.name, '/'))
        return NULL;

    cor_auto_free char *text = cor_key_text_new(key);
    cor_view_record(view, (struct cor_lookup){type, source, .name = text});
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
    return entry ? parse(view, source, entry) : cor_view_name_clash_at(view, source, key);
}

bool cor_view_has(const struct cor_view *view, const struct cor_kind *kind, struct cor_key key)
{
    const struct cor_entry *entry;
    const struct cor_source *source = look_up_key(view, COR_LOOKUP_PRESENCE, kind, key, &entry);
    return source && (entry || cor_view_name_clash_at(view, source, key));
}

static const struct cor_source *indexed(const struct cor_view *view, const struct cor_kind *kind,
                                        const struct cor_index *index)
{
    const struct cor_source *source = cor_view_usable_source(view, kind, 0);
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
    cor_view_record(view, (struct cor_lookup){type, source, index, bucket});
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
            cor_view_tracked_new(view, source, object, NULL);
        cor_view_note_if_unreadable(view, object);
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

const json_t *cor_view_select_names(const struct cor_view *view, const struct cor_kind *kind,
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
    cor_view_record(view, (struct cor_lookup){COR_LOOKUP_BUCKETS, source, index, ""});
    cor_shared_informer_index_values(source->informer, index, values);
}

const json_t *cor_view_owned(const struct cor_view *view, const struct cor_kind *kind,
                             const json_t *owner)
{
    const struct cor_source *source = cor_view_source_for(view, kind);
    if (source && source->watch->is_owned_by_label)
        return cor_view_owned_by_label(view, source, owner);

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
            cor_view_tracked_new(view, source, object, kept);
        cor_view_note_if_unreadable(view, object);
        if (cor_is_controlled_by(object, owner))
            visit(arg, object);
    }
}
