/* What `coracle describe` shows of a service's members. */
#ifndef COR_API_RAINBOND_DETAILS_H
#define COR_API_RAINBOND_DETAILS_H

#include "rainbond/app.h"

/* Adds the lists `services`, `ingresses` and `pods` to `record`, in the order of `members`. */
void cor_app_add_details(json_t *record, const struct cor_app *app, const json_t *members);

#endif
