/* A place in a file, as an editor shows it. */
#ifndef COR_JSON_PLACE_H
#define COR_JSON_PLACE_H

#include <stddef.h>

/* Both count from 1, and columns count characters. */
struct cor_place {
    size_t line;
    size_t column;
};

/* Moves `place` over `len` bytes of UTF-8. */
void cor_place_advance(struct cor_place *place, const char *text, size_t len);

/* The length of the byte order mark that `text` starts with, if any. It takes no column. */
size_t cor_utf8_mark_len(const char *text, size_t len);

#endif
