/* The readers as programs call them: see unchecked_reads.h. */
#include "controller/checked_reads.h"

#include "controller/field_check.h"

static void check(const json_t *json, struct cor_path path)
{
    if (cor_field_check_is_on())
        cor_field_check_read(json, path);
}

const json_t *cor_json_get(const json_t *json, struct cor_path path)
{
    check(json, path);
    return cor_json_get_unchecked(json, path);
}

const json_t *cor_find(const json_t *array, const char *key, const char *text)
{
    check(array, COR_PATH(key));
    return cor_find_unchecked(array, key, text);
}

const json_t *cor_annotations(const json_t *object)
{
    check(object, COR_PATH("metadata", "annotations"));
    return cor_annotations_unchecked(object);
}

const char *cor_annotation(const json_t *object, const char *key)
{
    check(object, COR_PATH("metadata", "annotations", key));
    return cor_annotation_unchecked(object, key);
}

int64_t cor_generation(const json_t *object)
{
    check(object, COR_PATH("metadata", "generation"));
    return cor_generation_unchecked(object);
}

const json_t *cor_condition_of(const json_t *object, const char *type)
{
    check(object, COR_PATH("status", "conditions", "type"));
    return cor_condition_of_unchecked(object, type);
}
