/* Label selectors. A NULL selector matches nothing; an empty one matches everything. */
#ifndef CORACLE_SELECTOR_H
#define CORACLE_SELECTOR_H

#include <coracle/json.h>

struct cor_selector;

/*
 * From a LabelSelector (`matchLabels`, `matchExpressions`). An absent one gives a selector that
 * matches nothing. A malformed one is COR_E_INVALID, naming the field relative to the selector.
 */
struct cor_selector *cor_selector_new(const json_t *label_selector, struct cor_error *err);

/* From the text that `kubectl -l` takes: "a=b,c in (d,e),!f". */
struct cor_selector *cor_selector_parse(const char *text, struct cor_error *err);

void cor_selector_free(struct cor_selector *selector);
COR_DEFINE_CLEANUP(cor_selector)

/* Whether it has no requirement, and so matches everything. */
bool cor_selector_is_empty(const struct cor_selector *selector);

/* `labels` is an object of strings, or NULL for none. */
bool cor_selector_matches(const struct cor_selector *selector, const json_t *labels);

#endif
