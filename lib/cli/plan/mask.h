/* Hiding Secret data, wherever in an object a Secret stands. */
#ifndef COR_CLI_PLAN_MASK_H
#define COR_CLI_PLAN_MASK_H

#include <coracle/json.h>

/*
 * Replaces each such value in two forms of an object, of which either may be NULL. It becomes "***"
 * and, if the other form has another, "*** (before)" or "*** (after)", so that a change still
 * shows. The same goes for annotations that copy or hash the data.
 */
void cor_mask_secrets(json_t *before, json_t *after);

#endif
