/* A selector as text again. It is how tests see what was parsed. */
#ifndef TEST_SUPPORT_SELECTOR_TEXT_H
#define TEST_SUPPORT_SELECTOR_TEXT_H

#include <coracle/selector.h>

/*
 * Adds the text form, sorted by key. Returns false for a selector that matches nothing, which has
 * no text form: "" would match everything.
 */
bool write_selector(struct cor_buf *out, const struct cor_selector *selector);

#endif
