/*
 * Cuts a list or a watch into objects as its bytes arrive, so that neither is ever held whole. An
 * object that lies within one piece is not even copied.
 */
#ifndef COR_CACHE_SCANNER_H
#define COR_CACHE_SCANNER_H

#include "json/span.h"

#include <coracle/error.h>

enum {
    COR_SCANNER_LIMIT = 16 << 20 /* bytes in one item or event */
};

/* Gets text that is valid until it returns. Returning false stops the scan, with `err` filled. */
typedef bool cor_scanned_fn(void *arg, struct cor_span text, struct cor_error *err);

/* Zero it at the start of each body. */
struct cor_scanner {
    struct cor_buf partial;     /* of an item or a line */
    struct cor_nesting item;    /* depth 0 between items */
    struct cor_buf envelope;    /* the list, with nothing in `items` */
    struct cor_nesting outside; /* of the envelope */
    bool is_in_items;
};

/* Frees the memory and leaves a scanner at the start of a body. */
void cor_scanner_release(struct cor_scanner *scanner);

/* Takes the next piece of a list, and calls `on_item` with each item that it completes. */
bool cor_scan_list(struct cor_scanner *scanner, const char *data, size_t len,
                   cor_scanned_fn *on_item, void *arg, struct cor_error *err);

/* The text of a list that has ended, with its items left out; absent if it was cut short. */
struct cor_span cor_scanned_envelope(const struct cor_scanner *scanner);

/* The `metadata` of a list that has ended; absent if the list was cut short or was no list. */
struct cor_span cor_scanned_metadata(const struct cor_scanner *scanner);

/* Takes the next piece of a watch, and calls `on_line` with each line that it completes. */
bool cor_scan_lines(struct cor_scanner *scanner, const char *data, size_t len,
                    cor_scanned_fn *on_line, void *arg, struct cor_error *err);

#endif
