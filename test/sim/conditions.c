#include "conditions.h"

json_t *condition_set(json_t *holder, const char *type, const char *status, const char *reason)
{
    json_t *condition = (json_t *)cor_find(cor_get(holder, "conditions"), "type", type);
    if (!condition) {
        condition = cor_object_new();
        cor_push(holder, condition, "conditions");
    }
    json_object_clear(condition);
    cor_set_str(condition, type, "type");
    cor_set_str(condition, status, "status");
    cor_set_str(condition, reason, "reason");
    return condition;
}
