#include "shared/selectors.h"

#include "meta/values.h"

const struct cor_index index_selector_values = {.field = "spec.selector.matchLabels.*"};

const struct cor_index index_selector_operators = {
    .field = "spec.selector.matchExpressions.operator",
};

static const char *const *const operators = COR_STRINGS("In", "NotIn", "Exists", "DoesNotExist");

json_t *selector_candidates_new(const struct cor_view *view, const struct cor_kind *kind,
                                const char *ns, const json_t *labelled)
{
    json_t *found = cor_array_new();
    cor_each_member (label, value, cor_labels(labelled))
        meta_list_add_all(found,
                          cor_view_find(view, kind, &index_selector_values, ns, cor_as_str(value)));
    for (const char *const *word = operators; *word; word++)
        meta_list_add_all(found, cor_view_find(view, kind, &index_selector_operators, ns, *word));
    return found;
}
