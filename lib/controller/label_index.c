#include "controller/label_index.h"

#include "object/requirement.h"

#include <stdlib.h>

static char *pair_new(const char *key, const json_t *value)
{
    return cor_format("%s=%s", key, cor_as_str(value));
}

static void file_under_labels(const json_t *object, json_t *values)
{
    cor_push(values, cor_str_new(""));
    cor_each_member (key, value, cor_labels(object)) {
        if (!cor_as_str(value))
            continue;
        cor_auto_free char *pair = pair_new(key, value);
        cor_push(values, cor_str_new(key));
        cor_push(values, cor_str_new(pair));
    }
}

const struct cor_index cor_index_labels = {.compute = file_under_labels};

static bool compares_numbers(const struct requirement *requirement)
{
    return requirement->relation == GREATER || requirement->relation == LESS;
}

static bool needs_label(const struct requirement *requirement)
{
    enum relation relation = requirement->relation;
    return relation != DIFFERS && relation != NOT_IN && relation != ABSENT;
}

/* The values that the requirement speaks of, each once. */
static json_t *values_new(const struct requirement *requirement)
{
    json_auto_t *values = cor_object_new();
    cor_each (value, compares_numbers(requirement) ? NULL : requirement->values) {
        cor_auto_free char *pair = pair_new(requirement->key, value);
        cor_set_bool(values, true, pair);
    }
    if (cor_len(values) == 0)
        cor_set_bool(values, true, requirement->key);
    return cor_sorted_keys_new(values);
}

struct cor_label_query *cor_label_query_new(const struct cor_selector *selector)
{
    struct cor_label_query *query = cor_alloc(sizeof *query);
    *query = (struct cor_label_query){cor_array_new(), cor_array_new(), cor_array_new()};
    if (!selector || selector->matches_nothing)
        return query;

    cor_vec_each (const struct requirement, requirement, &selector->requirements) {
        json_auto_t *values = values_new(requirement);
        cor_append_all(compares_numbers(requirement) ? query->contents : query->memberships,
                       values);
        if (needs_label(requirement) && cor_len(query->candidates) == 0)
            cor_append_all(query->candidates, values);
    }

    /* The selector can match an object with no label, so each new object concerns it. */
    if (cor_len(query->candidates) == 0) {
        cor_push(query->candidates, cor_str_new(""));
        cor_push(query->memberships, cor_str_new(""));
    }
    return query;
}

void cor_label_query_free(struct cor_label_query *query)
{
    if (!query)
        return;
    json_decref(query->candidates);
    json_decref(query->memberships);
    json_decref(query->contents);
    free(query);
}
