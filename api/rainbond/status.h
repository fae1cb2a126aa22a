/* The one word that sums up an app service. */
#ifndef COR_API_RAINBOND_STATUS_H
#define COR_API_RAINBOND_STATUS_H

#include "rainbond/app.h"

/* From all the other members of `app`. */
enum cor_app_status cor_app_status_of(const struct cor_app *app);

#endif
