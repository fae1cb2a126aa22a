/*
 * No-break spaces and their like, which come with text copied from a web page or a chat. They look
 * like a space or like nothing, but to YAML they are text: "image:", a no-break space and "nginx"
 * make one string. These functions find one that stands where a plain space was meant, and return
 * its place in the UTF-8 text, or NULL. Elsewhere such a space is the user's text.
 */
#ifndef COR_JSON_SPACES_H
#define COR_JSON_SPACES_H

#include <coracle/error.h>

/* Whether `text` starts with one, wherever that stands. */
bool cor_is_odd_space(const char *text);

/* Where an unquoted scalar stands. */
enum cor_scalar_position {
    COR_AS_KEY,
    COR_BESIDE_KEY, /* a value on the line of its key */
    COR_BELOW_KEY,  /* a value that starts a line, or a document */
    COR_AFTER_DASH,
    COR_IN_BRACKETS, /* a value or an item in flow style */
};

/* In an unquoted scalar that parsed. */
const char *cor_stray_space_in_scalar(const char *text, enum cor_scalar_position position);

/* In a line at or just before a syntax error. */
const char *cor_stray_space_in_line(const char *line);

/* Names the `space` that one of those has found. Returns false. */
bool cor_fail_for_stray_space(struct cor_error *err, const char *space);

#endif
