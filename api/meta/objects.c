#include "meta/objects.h"

bool cor_agree_on_annotation(const json_t *a, const json_t *b, const char *key)
{
    return cor_str_equal(cor_annotation(a, key), cor_annotation(b, key));
}

bool cor_condition_is(const json_t *object, const char *type, const char *status)
{
    return cor_is(cor_condition_of(object, type), status, "status");
}
