/* Conditions, as the controllers and agents around Coracle write them. */
#ifndef SIM_CONDITIONS_H
#define SIM_CONDITIONS_H

#include <coracle/json.h>

/* Replaces or adds a condition in the `conditions` of `holder`, and lends it for more members. */
json_t *condition_set(json_t *holder, const char *type, const char *status, const char *reason);

#endif
