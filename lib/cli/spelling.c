#include "cli/spelling.h"

#include <coracle/buf.h>

#include <ctype.h>
#include <string.h>

enum {
    MAX_TYPOS = 2
};

/* Whether `typos` letters added, dropped, changed or swapped turn `a` into `b`, in any case. */
static bool is_within(const char *a, const char *b, size_t typos)
{
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= typos;
    bool are_swapped = a[0] == b[1] && a[1] == b[0];
    return typos && (is_within(a + 1, b, typos - 1) || is_within(a, b + 1, typos - 1) ||
                     is_within(a + 1, b + 1, typos - 1) ||
                     (are_swapped && is_within(a + 2, b + 2, typos - 1)));
}

const char *cor_nearest(const char *word, const struct cor_vec *known)
{
    for (size_t typos = 0; typos <= MAX_TYPOS; typos++) {
        cor_vec_each (const char, candidate, known) {
            /* With half its letters changed, a short word is near anything. */
            if (2 * typos < strlen(candidate) && is_within(word, candidate, typos))
                return candidate;
        }
    }
    return NULL;
}

bool cor_fail_unknown(struct cor_error *err, const char *what, const char *word,
                      const struct cor_vec *known)
{
    const char *guess = cor_nearest(word, known);
    if (guess)
        return cor_fail(err, COR_E_INVALID, "unknown %s '%s'; did you mean '%s'?", what, word,
                        guess);

    cor_auto_buf all = {0};
    cor_vec_each (const char, candidate, known) {
        cor_buf_separate(&all, ", ");
        cor_buf_add_str(&all, candidate);
    }
    return cor_fail(err, COR_E_INVALID, "unknown %s '%s'; choose from %s", what, word,
                    cor_buf_str(&all));
}
