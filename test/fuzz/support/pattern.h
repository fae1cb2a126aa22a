/* Extended regular expressions, in which references state a grammar apart from our parsers. */
#ifndef FUZZ_SUPPORT_PATTERN_H
#define FUZZ_SUPPORT_PATTERN_H

#include <coracle/json.h>

#include <regex.h>

/* Static, with only `source` set: it is compiled on first use. */
struct pattern {
    const char *source;
    bool is_compiled;
    regex_t regex;
};

/* False for NULL. */
bool matches(struct pattern *pattern, const char *text);

/* The match and then each group, as a list of strings; NULL if there is no match. */
json_t *groups_new(struct pattern *pattern, const char *text);

#define group(groups, number) cor_as_str(cor_at(groups, number))

#endif
