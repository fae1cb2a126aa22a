#include "controller/owner_labels.h"

#include "base/self.h"
#include "base/text.h"
#include "controller/view.h"
#include "object/object.h"

#include <coracle/names.h>

#include <string.h>

const struct cor_index cor_index_owner = {
    .field = "metadata.annotations[" COR_OWNER_ANNOTATION "]",
    .spans_namespaces = true,
};

static char *prefix_new(const struct cor_source *source)
{
    const struct cor_controller *controller = source->sources->controller;
    return cor_format("%s/%s/", cor_self_name(), controller ? controller->name : "");
}

static char *annotation_new(const struct cor_source *source, struct cor_key owner)
{
    cor_auto_free char *prefix = prefix_new(source);
    cor_auto_free char *key = cor_key_text_new(owner);
    return cor_format("%s%s", prefix, key);
}

void cor_owner_labels_set(json_t *child, const struct cor_source *source, const json_t *owner)
{
    cor_auto_free char *annotation = annotation_new(source, cor_key_of(owner));
    cor_auto_free char *own_key = cor_key_text_new(cor_key_of(child));
    cor_set_label(child, COR_OWNER_UID_LABEL, cor_uid(owner));
    cor_set_annotation(child, COR_OWNER_ANNOTATION, annotation);
    cor_set_annotation(child, COR_OWNED_AS_ANNOTATION, own_key);
}

void cor_owner_labels_remove(json_t *child)
{
    cor_unset(child, "metadata", "labels", COR_OWNER_UID_LABEL);
    cor_unset(child, "metadata", "annotations", COR_OWNER_ANNOTATION);
    cor_unset(child, "metadata", "annotations", COR_OWNED_AS_ANNOTATION);
}

/*
 * Whether `text` is the well-formed key of a primary object that this process watches. Anyone can
 * write the annotation, and we put its key into the path of a request.
 */
static bool is_watched(const struct cor_source *primary, const char *text)
{
    cor_auto_free char *copy = cor_str_copy(text);
    struct cor_key key = cor_key_split(copy);
    const char *only_name = primary->watch->only ? primary->watch->only->name : "";
    bool has_its_scope = cor_shared_informer_resource(primary->informer)->is_namespaced
                             ? cor_is_dns_label(key.ns)
                             : !strchr(text, '/');
    return has_its_scope && !strpbrk(key.name, "/%") &&
           !cor_is_among(key.name, COR_STRINGS("", ".", "..")) &&
           (!*only_name || cor_str_equal(key.name, only_name)) &&
           cor_shared_informer_watches_namespace(primary->informer, key.ns);
}

const char *cor_owner_key_in(const struct cor_source *source, const char *annotation)
{
    cor_auto_free char *prefix = annotation ? prefix_new(source) : NULL;
    if (!prefix || !cor_starts_with(annotation, prefix))
        return NULL;
    const char *key = annotation + strlen(prefix);
    return is_watched(cor_primary_source(source->sources), key) ? key : NULL;
}

bool cor_has_owner_labels(const struct cor_source *source, const json_t *object)
{
    if (!cor_label(object, COR_OWNER_UID_LABEL) || cor_controller_of(object))
        return false;
    cor_auto_free char *prefix = prefix_new(source);
    cor_auto_free char *own_key = cor_key_text_new(cor_key_of(object));
    return cor_starts_with(cor_annotation(object, COR_OWNER_ANNOTATION) ?: "", prefix) &&
           cor_str_equal(cor_annotation(object, COR_OWNED_AS_ANNOTATION), own_key);
}

bool cor_has_owner_key(const struct cor_source *source, const json_t *object, struct cor_key key)
{
    cor_auto_free char *annotation = annotation_new(source, key);
    return cor_has_owner_labels(source, object) &&
           cor_str_equal(cor_annotation(object, COR_OWNER_ANNOTATION), annotation);
}

bool cor_has_owner_uid(const json_t *object, const json_t *owner)
{
    return owner && cor_str_equal(cor_label(object, COR_OWNER_UID_LABEL), cor_uid(owner));
}

bool cor_is_owned_by_label(const struct cor_source *source, const json_t *object,
                           const json_t *owner)
{
    return cor_has_owner_uid(object, owner) && cor_has_owner_key(source, object, cor_key_of(owner));
}

const json_t *cor_view_with_owner_key(const struct cor_view *view, const struct cor_source *source,
                                      struct cor_key key)
{
    cor_auto_free char *annotation = annotation_new(source, key);
    json_t *list = cor_view_lend(view, cor_array_new());
    cor_each (object, cor_view_find(view, source->watch->kind, &cor_index_owner, "", annotation)) {
        if (cor_has_owner_labels(source, object))
            cor_list_add(list, object);
    }
    return list;
}

const json_t *cor_view_owned_by_label(const struct cor_view *view, const struct cor_source *source,
                                      const json_t *owner)
{
    json_t *list = cor_view_lend(view, cor_array_new());
    cor_each (object, cor_view_with_owner_key(view, source, cor_key_of(owner))) {
        if (cor_has_owner_uid(object, owner))
            cor_list_add(list, object);
    }
    return list;
}
