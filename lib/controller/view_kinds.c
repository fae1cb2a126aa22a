/* Which source serves a kind or an object, and what a view knows of kinds. */
#include "controller/view_internal.h"

#include "controller/dynamic_sources.h"
#include "object/object.h"

#include <string.h>

static const struct cor_vec *dynamic_sources(const struct cor_view *view)
{
    return cor_dynamic_sources_all(view->sources->dynamic);
}

/* A dynamic kind may equal a declared one, so it is known by its address. */
const struct cor_source *cor_view_source_for(const struct cor_view *view,
                                             const struct cor_kind *kind)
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
    const struct cor_source *source = cor_view_source_for(view, kind);
    if (!source)
        cor_view_fault(view, "kind '%s' is not declared", kind->name);
    return source;
}

static const char *first_access_name(unsigned access)
{
    static const char *const names[] = {"COR_READ", "COR_CREATE", "COR_UPDATE", "COR_DELETE",
                                        "COR_UPDATE_STATUS"};
    return names[__builtin_ctz(access)];
}

const struct cor_source *cor_view_usable_source(const struct cor_view *view,
                                                const struct cor_kind *kind, unsigned access)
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
    return cor_map_get(cor_view_parsed_objects(view, source), key) == object ||
           cor_view_is_whole(view, source, object);
}

static bool has_cached(const struct cor_source *source, const json_t *object)
{
    const struct cor_entry *entry = cor_source_get(source, cor_key_of(object));
    return entry && cor_str_equal(cor_entry_uid(entry), cor_uid(object));
}

/*
 * A kind can be both declared and dynamic, perhaps in two clusters, so we must tell which source an
 * object belongs to. A new object goes to the declared source if that allows the write. A stored
 * one does if the declared source caches it, unless the reconciler got it from the dynamic one.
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
            return cor_view_usable_source(view, source->watch->kind, access);
    }
    if (dynamic)
        return cor_view_usable_source(view, dynamic->watch->kind, access);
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
    const struct cor_source *source = cor_view_source_for(view, kind);
    return source && cor_shared_informer_state(source->informer) == COR_KIND_SYNCED;
}

bool cor_view_is_forbidden(const struct cor_view *view, const struct cor_kind *kind)
{
    const struct cor_source *source = declared(view, kind);
    return source && cor_shared_informer_state(source->informer) == COR_KIND_UNKNOWN &&
           cor_source_is_forbidden(source);
}

bool cor_view_keeps_status_field(const struct cor_view *view, const struct cor_kind *kind,
                                 const char *field)
{
    const struct cor_source *source = declared(view, kind);
    return source && (view->sources->is_offline ||
                      cor_shared_informer_keeps_status_field(source->informer, field));
}

const struct cor_kind *cor_view_kind(const struct cor_view *view, size_t index)
{
    return index < view->sources->len ? view->sources->items[index].watch->kind : NULL;
}

const char *cor_view_api_version(const struct cor_view *view, const struct cor_kind *kind)
{
    const struct cor_source *source = cor_view_usable_source(view, kind, 0);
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

static void note_if_pending(const struct cor_view *view, const struct cor_error *err)
{
    cor_view_root_memo(view)->awaits_kind |= err->code == COR_E_PENDING;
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
    cor_view_record(view, cor_kind_lookup(NULL));
    note_if_pending(view, err);
    return NULL;
}

bool cor_view_watch(const struct cor_view *view, const struct cor_kind *kind, struct cor_error *err)
{
    const struct cor_source *source = cor_view_source_for(view, kind);
    if (!source || !source->is_dynamic)
        return fail_misused(view, "the kind to watch is not from cor_view_find_kind()", err);
    cor_view_record(view, cor_kind_lookup(source));
    err = err ?: &(struct cor_error){0};
    if (cor_dynamic_source_watch(source, err))
        return true;
    /* The kind has gone, and discovery has yet to see that. The key must be woken when it does. */
    if (err->code == COR_E_NOT_FOUND)
        cor_view_record(view, cor_kind_lookup(NULL));
    note_if_pending(view, err);
    return false;
}
