#include "json/place.h"

#include "base/text.h"

#include <string.h>

void cor_place_advance(struct cor_place *place, const char *text, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        if (text[i] == '\n')
            *place = (struct cor_place){place->line + 1, 1};
        else if (!cor_utf8_is_continuation(text[i]))
            place->column++;
    }
}

size_t cor_utf8_mark_len(const char *text, size_t len)
{
    static const char mark[] = {'\xef', '\xbb', '\xbf'};
    return len >= sizeof mark && memcmp(text, mark, sizeof mark) == 0 ? sizeof mark : 0;
}
