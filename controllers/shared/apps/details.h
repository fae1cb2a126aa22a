/* What `coracle describe` shows of a service's members. */
#ifndef CONTROLLERS_SHARED_APPS_DETAILS_H
#define CONTROLLERS_SHARED_APPS_DETAILS_H

#include "shared/apps/app.h"

/* Adds the lists `services`, `ingresses` and `pods` to `record`, in the order of `members`. */
void app_add_details(json_t *record, const struct app *app, const json_t *members);

#endif
