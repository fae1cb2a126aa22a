#include "client/warnings.h"

#include "base/log.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_REMEMBERED = 256,
    TEXT_LIMIT = 1024,
};

void cor_warnings_release(struct cor_warnings *warnings)
{
    cor_map_each (char, text, &warnings->seen)
        free(text);
    cor_map_release(&warnings->seen);
}

static void add_unquoted(struct cor_buf *text, const char *quoted)
{
    for (const char *c = quoted + 1; *c && *c != '"' && text->len < TEXT_LIMIT; c++) {
        if (*c == '\\' && c[1])
            c++;
        cor_buf_add_char(text, *c);
    }
}

bool cor_warnings_log(struct cor_warnings *warnings, const char *header)
{
    cor_auto_buf text = {0};
    const char *quoted = strchr(header, '"');
    if (quoted && cor_starts_with(header, "299 "))
        add_unquoted(&text, quoted);
    if (text.len == 0 || cor_map_get(&warnings->seen, text.data))
        return false;

    cor_log_warn("the server sent a warning", "warning", text.data);
    if (warnings->seen.len == MOST_REMEMBERED)
        cor_warnings_release(warnings);
    char *kept = cor_buf_take(&text);
    cor_map_put(&warnings->seen, kept, kept);
    return true;
}
