#include "cache/rewind.h"

#include <stdlib.h>
#include <string.h>

void cor_rewind_release(struct cor_rewind *rewind)
{
    free(rewind->version);
    *rewind = (struct cor_rewind){0};
}

static void move_to(struct cor_rewind *rewind, const char *version, const char *cursor)
{
    bool is_earlier =
        version && cor_version_is_at_least(cursor, version) && !cor_str_equal(cursor, version);
    free(rewind->version);
    rewind->version = is_earlier ? cor_str_copy(version) : NULL;
}

void cor_rewind_begin(struct cor_rewind *rewind, const struct cor_entry *newest, const char *cursor)
{
    move_to(rewind, newest ? cor_entry_version(newest) : "1", cursor);
    rewind->has_expired = false;
}

/* The watch cache names the oldest version that it has: "too old resource version: 3 (70)". */
static char *oldest_version_new(const char *message)
{
    const char *bracket = strrchr(message, '(');
    return bracket ? cor_format("%.*s", (int)strcspn(bracket + 1, ")"), bracket + 1) : NULL;
}

/* A busy kind's oldest version keeps moving, so we try it only once, and then use the cursor. */
void cor_rewind_note_expiry(struct cor_rewind *rewind, const struct cor_error *expiry,
                            const char *cursor)
{
    cor_auto_free char *oldest = rewind->has_expired ? NULL : oldest_version_new(expiry->message);
    move_to(rewind, oldest, cursor);
    rewind->has_expired = true;
}
