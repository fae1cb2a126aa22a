#include "support/selector_text.h"

#include "object/requirement.h"

#include <string.h>

/* What stands between the key and the values in the text form. */
static const char *const symbols[] = {
    [EQUALS] = "=",  [DIFFERS] = "!=", [IN] = " in (", [NOT_IN] = " notin (",
    [GREATER] = ">", [LESS] = "<",     [EXISTS] = "",  [ABSENT] = "",
};

static int compare_values(const json_t *a, const json_t *b)
{
    return strcmp(cor_as_str(a), cor_as_str(b));
}

static int compare_requirements(const void *first, const void *second)
{
    const struct requirement *a = first;
    const struct requirement *b = second;
    return strcmp(a->key, b->key) ?: (int)a->relation - (int)b->relation;
}

static void write_requirement(struct cor_buf *out, const struct requirement *requirement)
{
    enum relation relation = requirement->relation;
    cor_buf_printf(out, "%s%s%s", relation == ABSENT ? "!" : "", requirement->key,
                   symbols[relation]);
    json_auto_t *values = cor_copy(requirement->values);
    cor_list_sort(values, compare_values);
    cor_each (value, values)
        cor_buf_printf(out, "%s%s", cor_index_of(value) ? "," : "", cor_as_str(value));
    if (relation == IN || relation == NOT_IN)
        cor_buf_add_char(out, ')');
}

bool write_selector(struct cor_buf *out, const struct cor_selector *selector)
{
    if (!selector || selector->matches_nothing)
        return false;
    cor_auto_vec sorted = {0};
    cor_vec_each (struct requirement, requirement, &selector->requirements)
        cor_vec_push(&sorted, requirement);
    cor_vec_sort(&sorted, compare_requirements);

    cor_vec_each (struct requirement, requirement, &sorted) {
        if (requirement_index > 0)
            cor_buf_add_char(out, ',');
        write_requirement(out, requirement);
    }
    return true;
}
