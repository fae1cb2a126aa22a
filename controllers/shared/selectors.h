/* From a labelled object back to those whose `spec.selector` may match it, without a scan. */
#ifndef CONTROLLERS_SHARED_SELECTORS_H
#define CONTROLLERS_SHARED_SELECTORS_H

#include <coracle/view.h>

/* The watch of the selecting kind needs both. */
extern const struct cor_index index_selector_values;
extern const struct cor_index index_selector_operators;

/*
 * A list of the objects of `kind` in `ns` whose selector demands one of the label values of
 * `labelled`, or has an expression. That is all whose selector is not empty and matches, and some
 * more. One may be listed twice.
 */
json_t *selector_candidates_new(const struct cor_view *view, const struct cor_kind *kind,
                                const char *ns, const json_t *labelled);

#endif
