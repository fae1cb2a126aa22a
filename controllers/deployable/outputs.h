/* Outputs: objects that others make for an hdpl at a target, and label as its `output-of`. */
#ifndef CONTROLLERS_DEPLOYABLE_OUTPUTS_H
#define CONTROLLERS_DEPLOYABLE_OUTPUTS_H

#include "deployable/pass.h"

/* Objects by their `output-of` label. */
extern const struct cor_index dpl_index_output;

/* References to those at `target`, by name and kind; NULL if there are none. */
json_t *dpl_outputs_new(const struct dpl_pass *pass, const struct dpl_target *target);

#endif
