/* The other hdpls of an hdpl's Applications, with which it moves as one. */
#ifndef CONTROLLERS_DEPLOYABLE_SIBLINGS_H
#define CONTROLLERS_DEPLOYABLE_SIBLINGS_H

#include "deployable/pass.h"

/*
 * Whether the status `entries` show an object to have arrived at the targets that are the keys of
 * `keys`: it is healthy at one at least, and each of the others has seen it healthy before.
 */
bool dpl_has_arrived(const json_t *entries, const json_t *keys);

/* Fails, and says what for, if the hdpl must wait for a sibling before it leaves for `targets`. */
bool dpl_check_siblings(const struct dpl_pass *pass, const struct dpl_targets *targets,
                        struct cor_error *err);

/* The keys of the targets in the status of siblings that have the very placement of `hdpl`. */
json_t *dpl_sibling_targets_new(const struct cor_view *view, const json_t *hdpl);

#endif
