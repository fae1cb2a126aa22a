/* JSON merge patches (RFC 7386). */
#include <coracle/patch.h>

/* `object` is owned, and `patch` is an object. */
static void merge_into(json_t *object, const json_t *patch)
{
    cor_each_member (key, value, patch) {
        if (cor_as_object(value))
            merge_into(cor_edit_object(object, key), value);
        else
            cor_set(object, cor_get(value), key);
    }
}

json_t *cor_merge_patched_new(const json_t *target, const json_t *patch)
{
    if (!cor_as_object(patch))
        return cor_copy(patch ? patch : target);
    json_t *result = cor_as_object(target) ? cor_copy(target) : cor_object_new();
    merge_into(result, patch);
    return result;
}

static json_t *change_new(const json_t *from, const json_t *to)
{
    if (cor_as_object(from) && cor_as_object(to))
        return cor_merge_diff_new(from, to);
    return cor_equal(from, to) ? NULL : cor_merge_patched_new(NULL, to);
}

json_t *cor_merge_diff_new(const json_t *from, const json_t *to)
{
    json_auto_t *patch = cor_object_new();
    cor_each_member (key, value, from) {
        if (cor_has(value) && !cor_has(to, key))
            cor_put(patch, json_null(), key);
    }
    cor_each_member (key, value, to) {
        if (cor_has(value))
            cor_put(patch, change_new(cor_get(from, key), value), key);
    }
    return cor_len(patch) ? cor_take(&patch) : NULL;
}
