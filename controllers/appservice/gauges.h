/* The gauges of every app service and tenant, whether or not an AppService declares them. */
#ifndef ASVC_GAUGES_H
#define ASVC_GAUGES_H

#include <coracle/meter.h>

/* Pods must be watched with COR_CENSUS_POD_FIELDS. */
extern const struct cor_meter asvc_meter;

#endif
