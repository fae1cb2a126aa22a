#include "pattern_descriptions.h"

#include <coracle/memory.h>

#define LABEL "[a-z0-9]([-a-z0-9]*[a-z0-9])?"

/* These are only for error messages. A pattern that is not listed is shown as it is. */
static const struct {
    const char *pattern;
    const char *words;
} known[] = {
    {"^/", "a path that starts with /"},
    {"^[^/]", "a path that does not start with /"},
    {"^" LABEL "$", "lower-case letters, digits and inner hyphens"},
    {"^" LABEL "(\\." LABEL ")*$", "a lower-case DNS name"},
    {"^(\\*\\.)?" LABEL "(\\." LABEL ")*$", "a lower-case DNS name, which may start with '*.'"},
    {"^[a-z]([-a-z0-9]*[a-z0-9])?$",
     "lower-case letters, digits and inner hyphens, and start with a letter"},
    {"^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$",
     "letters and digits, with '-', '_' or '.' between them"},
    {"^[A-Za-z_][A-Za-z0-9_]*$", "letters, digits and '_', and not start with a digit"},
    {"^[ -<>-~]+$", "printable ASCII without '='"},
    {"^\\.?[-_A-Za-z0-9][-_.A-Za-z0-9]*$", "a file name of letters, digits, '-', '_' and '.'"},
    {"^\\+?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$",
     "a quantity such as 500m or 2Gi"},
    {"^[-0-9]+T[0-9:]+(\\.[0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$",
     "a time such as 2026-01-02T03:04:05Z"},
    {"^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$", "a duration such as 10m or 1h30m"},
    {"^(100|[1-9][0-9]?)%$", "a number, or a percentage from 1% to 100%"},
    {"^(100|[1-9]?[0-9])%$", "a number, or a percentage from 0% to 100%"},
};

char *pattern_description_new(const char *pattern)
{
    for (size_t i = 0; i < COR_COUNT(known); i++) {
        if (cor_str_equal(pattern, known[i].pattern))
            return cor_format("be %s", known[i].words);
    }
    return cor_format("match %s", pattern);
}
