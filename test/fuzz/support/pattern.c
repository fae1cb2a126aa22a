#include "support/pattern.h"

#include "support/target.h"

enum {
    GROUP_LIMIT = 16
};

static const regex_t *compiled(struct pattern *pattern)
{
    if (!pattern->is_compiled)
        require(regcomp(&pattern->regex, pattern->source, REG_EXTENDED) == 0 &&
                    pattern->regex.re_nsub < GROUP_LIMIT,
                "cannot compile '%s'", pattern->source);
    pattern->is_compiled = true;
    return &pattern->regex;
}

bool matches(struct pattern *pattern, const char *text)
{
    return text && regexec(compiled(pattern), text, 0, NULL, 0) == 0;
}

json_t *groups_new(struct pattern *pattern, const char *text)
{
    regmatch_t found[GROUP_LIMIT];
    if (regexec(compiled(pattern), text, GROUP_LIMIT, found, 0) != 0)
        return NULL;
    json_t *groups = cor_array_new();
    for (const regmatch_t *each = found; each <= found + pattern->regex.re_nsub; each++) {
        const char *start = each->rm_so < 0 ? "" : text + each->rm_so;
        cor_push(groups, json_stringn_nocheck(start, (size_t)(each->rm_eo - each->rm_so)));
    }
    return groups;
}
