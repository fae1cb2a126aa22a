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

char *cor_warning_text_new(const char *header)
{
    cor_auto_buf text = {0};
    const char *quoted = strchr(header, '"');
    if (quoted && cor_starts_with(header, "299 "))
        add_unquoted(&text, quoted);
    return text.len > 0 ? cor_buf_take(&text) : NULL;
}

bool cor_warnings_log(struct cor_warnings *warnings, const char *text)
{
    if (cor_map_get(&warnings->seen, text))
        return false;

    cor_log_warn("the server sent a warning", "warning", text);
    if (warnings->seen.len == MOST_REMEMBERED)
        cor_warnings_release(warnings);
    char *kept = cor_str_copy(text);
    cor_map_put(&warnings->seen, kept, kept);
    return true;
}

json_t *cor_warned_fields_new(const json_t *texts)
{
    json_auto_t *paths = cor_array_new();
    cor_each (text, texts) {
        if (!cor_starts_with(cor_as_str(text), "unknown field \""))
            continue;
        cor_auto_buf path = {0};
        add_unquoted(&path, strchr(cor_as_str(text), '"'));
        cor_push(paths, cor_str_new(cor_buf_str(&path)));
    }
    return cor_len(paths) > 0 ? cor_take(&paths) : NULL;
}
