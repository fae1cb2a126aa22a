/*
 * How cor_index_labels answers a selector. That index files an object under "", and for each of its
 * labels under "<key>" and "<key>=<value>".
 */
#ifndef COR_CONTROLLER_LABEL_INDEX_H
#define COR_CONTROLLER_LABEL_INDEX_H

#include <coracle/view.h>

/* Three lists of the index's values. */
struct cor_label_query {
    json_t *candidates;  /* each object that matches is under one of these */
    json_t *memberships; /* the answer may change if an object enters or leaves one of these, */
    json_t *contents;    /* or if an object under one of these changes in any way */
};

struct cor_label_query *cor_label_query_new(const struct cor_selector *selector);
void cor_label_query_free(struct cor_label_query *query);
COR_DEFINE_CLEANUP(cor_label_query)

#endif
