/*
 * JSON read in place, without building a tree.
 *
 * A span is the text of one value. These functions check structure only as far as they need to
 * stay in bounds, and never recurse, so they cope with what the parser refuses: any depth,
 * and NULs in keys. Anything malformed reads as absent.
 */
#ifndef COR_JSON_SPAN_H
#define COR_JSON_SPAN_H

#include <coracle/buf.h>

#include <stdbool.h>
#include <stddef.h>

struct cor_span {
    const char *data; /* NULL for an absent value */
    size_t len;
};

/* The first value in `text`, without the space around it; absent if that is cut short. */
struct cor_span cor_span_of(const char *text, size_t len);

bool cor_span_is_object(struct cor_span span);
bool cor_span_is_array(struct cor_span span);
bool cor_span_is_true(struct cor_span span);

/* Whether they have the same bytes. */
bool cor_span_equal(struct cor_span a, struct cor_span b);

/* Whether it is a string spelled exactly as `text`, which must need no escaping. */
bool cor_span_is(struct cor_span span, const char *text);

/* Adds the content of a string. Returns false, adding nothing, for a NUL or any other type. */
bool cor_span_add_str(struct cor_buf *out, struct cor_span span);

/* The same as an owned string, or NULL. */
char *cor_span_str_new(struct cor_span span);

/* The member of an object whose key is spelled as `key`. */
struct cor_span cor_span_get(struct cor_span object, const char *key);

/* Whether `array` holds the string `text`: as the `member` of an object or, for NULL, itself. */
bool cor_span_holds(struct cor_span array, const char *member, const char *text);

/*
 * Walks an object or an array:
 *
 *     for (struct cor_walk item = cor_walk_of(items); cor_walk_next(&item);)
 *         use(item.value);
 */
struct cor_walk {
    struct cor_span key; /* with its quotes; absent in an array */
    struct cor_span value;
    bool is_malformed; /* the walk ended before the closing bracket */
    const char *at;
    const char *end;
    char closer;
};

struct cor_walk cor_walk_of(struct cor_span collection);
bool cor_walk_next(struct cor_walk *walk);

/* Finds where a JSON string, object or array ends, many bytes at a time. It checks nothing else. */

/* How far an object or array that arrives in pieces has got. Zero it to start. */
struct cor_nesting {
    size_t depth;
    bool in_string;
    bool after_backslash;
};

/* The position after the closing bracket, or NULL if that is not before `end`. */
const char *cor_nesting_scan(struct cor_nesting *nesting, const char *at, const char *end);

/* The position after the quote that closes the string whose content starts `at`, or NULL. */
const char *cor_string_scan(const char *at, const char *end);

#endif
