#include "yurtappset/set.h"

#include "yurtappset/v1alpha1.h"
#include "yurtappset/v1beta1.h"

#include "openyurt/yurtappset.h"

#include <stdlib.h>
#include <string.h>

const struct yas_shape *yas_shape_of(const json_t *object)
{
    return yurt_is_v1beta1(object) ? &yas_shape_v1beta1 : &yas_shape_v1alpha1;
}

static json_t *owner_new(const json_t *object, const char *api_version)
{
    json_t *owner = cor_object_new();
    cor_set_str(owner, api_version, "apiVersion");
    cor_set_str(owner, kind_yurt_app_set.name, "kind");
    cor_set(owner, cor_get(object, "metadata"), "metadata");
    return owner;
}

static bool read_set(struct yas_set *set, struct cor_error *err)
{
    if (cor_is_unreadable(set->object))
        return cor_fail(err, COR_E_INVALID, "the set holds JSON that cannot be represented");
    if (!set->shape->read(set, err))
        return false;

    set->kind = yurt_template_kind(yurt_workload_template(set->object));
    set->owner = owner_new(set->object, set->shape->api_version);
    set->blueprint = cor_copy(cor_get(set->object, "spec", set->shape->blueprint_key));
    if (set->shape->complete)
        set->shape->complete(set, set->blueprint);
    return true;
}

struct yas_set *yas_set_new(const struct cor_view *view, const json_t *object,
                            struct cor_error *err)
{
    cor_auto(yas_set) set = cor_alloc(sizeof(*set));
    set->object = object;
    set->shape = yas_shape_of(object);
    if (!read_set(set, err)) {
        cor_blame(err, "InvalidSpec");
        return NULL;
    }
    return set->shape->find_pools(view, set, err) ? cor_take(&set) : NULL;
}

void yas_set_free(struct yas_set *set)
{
    if (!set)
        return;
    json_decref(set->owner);
    cor_selector_free(set->claim);
    json_decref(set->pools);
    json_decref(set->blueprint);
    json_decref(set->revision_labels);
    free(set);
}

int yas_stem_len(const struct yas_set *set, size_t limit)
{
    const char *name = cor_name(set->object);
    size_t len = strnlen(name, limit);
    while (len > 0 && strchr(".-", name[len - 1]))
        len--;
    return (int)len;
}
