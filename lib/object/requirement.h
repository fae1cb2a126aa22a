/* A selector as text again. It is how tests see what was parsed. */
#ifndef COR_OBJECT_REQUIREMENT_H
#define COR_OBJECT_REQUIREMENT_H

#include <coracle/selector.h>

/*
 * Adds the text form, sorted by key. Returns false for a selector that matches nothing, which has
 * no text form: "" would match everything.
 */
bool cor_selector_write(struct cor_buf *out, const struct cor_selector *selector);

#endif
