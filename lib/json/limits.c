/* The limits on the size and depth of what a file holds. */
#include "json/yaml.h"

#include "json/span.h"

#include <string.h>

static void add_at(struct cor_extent *extent, const json_t *value, size_t depth)
{
    extent->values++;
    extent->bytes += json_string_length(value);
    if ((cor_as_array(value) || cor_as_object(value)) && depth > extent->depth)
        extent->depth = depth;

    cor_each (item, value)
        add_at(extent, item, depth + 1);
    cor_each_member (key, member, value) {
        extent->bytes += strlen(key);
        add_at(extent, member, depth + 1);
    }
}

void cor_extent_add(struct cor_extent *extent, const json_t *value)
{
    add_at(extent, value, 1);
}

bool cor_check_extent(size_t values, size_t depth, struct cor_error *err)
{
    if (depth > COR_MAX_DEPTH)
        return cor_fail(err, COR_E_INVALID, "nested deeper than %d levels", COR_MAX_DEPTH);
    return values <= COR_MAX_VALUES ||
           cor_fail(err, COR_E_INVALID, "more than %d values", COR_MAX_VALUES);
}

/* Whether an item or a member starts at `next`. */
static bool starts_entry(char last, char next)
{
    return last == ',' || (last == '[' && next != ']') || (last == '{' && next != '}');
}

bool cor_check_json_extent(const char *text, size_t len, size_t *used, struct cor_error *err)
{
    struct cor_nesting nesting = {0};
    size_t values = 0;
    char last = '\0';
    for (*used = 0; *used < len; ++*used) {
        const char *at = text + *used;
        if (!nesting.in_string && (unsigned char)*at > ' ') {
            if (nesting.depth == 0 && *at != '{')
                break;
            values += nesting.depth == 0 || starts_entry(last, *at);
            last = *at;
        }
        cor_nesting_scan(&nesting, at, at + 1);
        if (!cor_check_extent(values, nesting.depth, err))
            return false;
    }
    return true;
}
