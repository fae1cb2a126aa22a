/* cor_expect(), for tests that use no framework. */
#include <coracle/trial.h>

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

static bool matches(const char *have, const char *want)
{
    if (!have || !want)
        return have == want;

    /* Messages hold brackets and question marks, which fnmatch() must take as they are. */
    cor_auto_buf pattern = {0};
    for (; *want; want++) {
        if (*want == '[' || *want == '?' || *want == '\\')
            cor_buf_add_char(&pattern, '\\');
        cor_buf_add_char(&pattern, *want);
    }
    return fnmatch(cor_buf_str(&pattern), have, 0) == 0;
}

void cor_expect_at(const char *file, int line, const char *have, const char *want)
{
    if (matches(have, want))
        return;
    fprintf(stderr, "%s:%d: not as expected\nhave: %s\nwant: %s\n", file, line, have ?: "NULL",
            want ?: "NULL");
    exit(EXIT_FAILURE);
}
