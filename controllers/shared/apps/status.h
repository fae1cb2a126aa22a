/* The one word that sums up an app service. */
#ifndef CONTROLLERS_SHARED_APPS_STATUS_H
#define CONTROLLERS_SHARED_APPS_STATUS_H

#include "shared/apps/app.h"

/* From all the other members of `app`. */
enum app_status app_status_of(const struct app *app);

#endif
