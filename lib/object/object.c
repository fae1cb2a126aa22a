#include "object/object.h"

#include <string.h>

bool cor_kind_equal(const struct cor_kind *a, const struct cor_kind *b)
{
    return a == b || (strcmp(a->name, b->name) == 0 && strcmp(a->group, b->group) == 0);
}

bool cor_is_kind(const json_t *object, const struct cor_kind *kind)
{
    const char *api_version = cor_get_str(object, "apiVersion");
    if (!api_version || !cor_is(object, kind->name, "kind"))
        return false;
    const char *slash = strchr(api_version, '/');
    size_t group_len = slash ? (size_t)(slash - api_version) : 0;
    return group_len == strlen(kind->group) && memcmp(api_version, kind->group, group_len) == 0;
}

char *cor_api_version_new(const char *group, const char *version)
{
    return cor_format("%s%s%s", group, *group ? "/" : "", version);
}

struct cor_key cor_key_of(const json_t *object)
{
    return (struct cor_key){cor_namespace(object), cor_name(object)};
}

struct cor_key cor_key_split(char *text)
{
    char *slash = strchr(text, '/');
    if (!slash)
        return (struct cor_key){"", text};
    *slash = '\0';
    return (struct cor_key){text, slash + 1};
}

const char *cor_name(const json_t *object)
{
    return cor_get_str_or(object, "", "metadata", "name");
}

const char *cor_namespace(const json_t *object)
{
    return cor_get_str_or(object, "", "metadata", "namespace");
}

const char *cor_uid(const json_t *object)
{
    return cor_get_str_or(object, "", "metadata", "uid");
}

const char *cor_resource_version(const json_t *object)
{
    return cor_get_str_or(object, "", "metadata", "resourceVersion");
}

const char *cor_kind_name(const json_t *object)
{
    return cor_get_str_or(object, "", "kind");
}

const json_t *cor_labels(const json_t *object)
{
    return cor_get_object(object, "metadata", "labels");
}

const json_t *cor_annotations(const json_t *object)
{
    return cor_get_object(object, "metadata", "annotations");
}

const char *cor_label(const json_t *object, const char *key)
{
    return cor_get_str(cor_labels(object), key);
}

const char *cor_annotation(const json_t *object, const char *key)
{
    return cor_get_str(cor_annotations(object), key);
}

void cor_set_label(json_t *object, const char *key, const char *value)
{
    cor_set_str(object, value, "metadata", "labels", key);
}

void cor_set_annotation(json_t *object, const char *key, const char *value)
{
    cor_set_str(object, value, "metadata", "annotations", key);
}

int64_t cor_generation(const json_t *object)
{
    return cor_get_int(object, 0, "metadata", "generation");
}

bool cor_is_deleting(const json_t *object)
{
    return cor_has(object, "metadata", "deletionTimestamp");
}

bool cor_is_unreadable(const json_t *object)
{
    return cor_has(object, "metadata", COR_UNREADABLE_MARK);
}

const json_t *cor_condition_of(const json_t *object, const char *type)
{
    return cor_find(cor_get(object, "status", "conditions"), "type", type);
}

int cor_compare_age(const json_t *a, const json_t *b)
{
    /* The server writes every timestamp in UTC and to the second, so they sort as text. */
    int order = strcmp(cor_get_str_or(a, "", "metadata", "creationTimestamp"),
                       cor_get_str_or(b, "", "metadata", "creationTimestamp"));
    return order ? order : strcmp(cor_name(a), cor_name(b));
}

const json_t *cor_controller_of(const json_t *object)
{
    cor_each (reference, cor_get(object, "metadata", "ownerReferences")) {
        if (cor_get_bool(reference, false, "controller"))
            return reference;
    }
    return NULL;
}

bool cor_is_controlled_by(const json_t *object, const json_t *owner)
{
    const char *ns = cor_namespace(owner);
    return *cor_uid(owner) && cor_is(cor_controller_of(object), cor_uid(owner), "uid") &&
           (!*ns || strcmp(ns, cor_namespace(object)) == 0);
}

json_t *cor_controller_ref_new(const json_t *owner)
{
    json_t *reference = cor_object_new();
    cor_set(reference, cor_get(owner, "apiVersion"), "apiVersion");
    cor_set_str(reference, cor_kind_name(owner), "kind");
    cor_set_str(reference, cor_name(owner), "name");
    cor_set_str(reference, cor_uid(owner), "uid");
    cor_set_bool(reference, true, "controller");
    cor_set_bool(reference, true, "blockOwnerDeletion");
    return reference;
}

json_t *cor_child_new(const json_t *owner, const struct cor_kind *kind, const char *name)
{
    cor_auto_free char *api_version = cor_api_version_new(kind->group, kind->versions[0]);
    json_t *child = cor_object_new();
    cor_set_str(child, api_version, "apiVersion");
    cor_set_str(child, kind->name, "kind");
    cor_set_str(child, name, "metadata", "name");
    cor_set(child, cor_get(owner, "metadata", "namespace"), "metadata", "namespace");
    cor_push(child, cor_controller_ref_new(owner), "metadata", "ownerReferences");
    return child;
}

char *cor_key_text_new(struct cor_key key)
{
    struct cor_buf text = {0};
    cor_buf_add_str(&text, key.ns);
    cor_buf_separate(&text, "/");
    cor_buf_add_str(&text, key.name);
    return cor_buf_take(&text);
}

static char *before_slash_new(const char *text)
{
    char *copy = cor_str_copy(text);
    *(strchr(copy, '/') ?: copy) = '\0';
    return copy;
}

char *cor_sibling_key_new(const char *text, const char *name)
{
    cor_auto_free char *ns = before_slash_new(text);
    return cor_key_text_new((struct cor_key){ns, name});
}

char *cor_api_group_new(const char *api_version)
{
    return before_slash_new(api_version);
}

const char *cor_api_version_in_group(const char *api_version)
{
    const char *slash = strchr(api_version, '/');
    return slash ? slash + 1 : api_version;
}
