/* The differences between two forms of an object, field by field. */
#ifndef COR_CLI_PLAN_CHANGES_H
#define COR_CLI_PLAN_CHANGES_H

#include <coracle/json.h>

/*
 * A list of {"path", "before", "after"}, in the order of the keys; a side that lacks the field is
 * left out. Paths look like `spec.containers[name=web].args[0]` and `labels["a.io/b"]`. Two
 * spellings of one resource quantity are no change.
 */
json_t *cor_changes_new(const json_t *before, const json_t *after);

#endif
