/* Whole objects, which a view has from the server and not from the cache. */
#include "controller/view_internal.h"

#include "object/object.h"

/* NULL unless the read has succeeded. */
static const json_t *object_of(const struct cor_view *view, struct cor_live_read *read)
{
    if (!read->entry)
        return NULL;
    const json_t *object = cor_live_read_borrow(read);
    cor_vec_push(&view->memo->borrowed, read);
    cor_view_note_if_unreadable(view, object);
    return object;
}

const json_t *cor_view_name_clash_at(const struct cor_view *view, const struct cor_source *source,
                                     struct cor_key key)
{
    if (!view->reads)
        return NULL;
    cor_vec_each (struct cor_live_read, read, &view->reads->name_clashes) {
        if (read->source == source && cor_str_equal(read->name, key.name) &&
            cor_str_equal(read->ns, key.ns ?: ""))
            return object_of(view, read);
    }
    return NULL;
}

const json_t *cor_view_read(const struct cor_view *view, const struct cor_kind *kind,
                            struct cor_key key, struct cor_error *err)
{
    return cor_view_read_as(view, kind, NULL, key, err);
}

const json_t *cor_view_read_as(const struct cor_view *view, const struct cor_kind *kind,
                               const char *api_version, struct cor_key key, struct cor_error *err)
{
    const struct cor_source *source = cor_view_usable_source(view, kind, COR_READ);
    if (!view->reads)
        cor_view_fault(view, "a map function cannot read '%s' whole", kind->name);
    if (!source || !view->reads) {
        cor_fail(err, COR_E_BUG, "%s", cor_view_first_fault(view));
        return NULL;
    }
    if (cor_key_is_incomplete(source, key)) {
        cor_fail(err, COR_E_NOT_FOUND, "cannot read a %s without its key", kind->name);
        return NULL;
    }
    key.ns = key.ns ?: "";

    cor_auto_free char *text = cor_key_text_new(key);
    cor_view_record(view, (struct cor_lookup){COR_LOOKUP_OBJECT, source, .name = text});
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
