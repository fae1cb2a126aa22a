/* The gauges of every app service and tenant, whether or not an AppService declares them. */
#ifndef CONTROLLERS_APPSERVICE_GAUGES_H
#define CONTROLLERS_APPSERVICE_GAUGES_H

#include <coracle/meter.h>

/* Pods must be watched with APP_INVENTORY_POD_FIELDS. */
extern const struct cor_meter asvc_meter;

#endif
