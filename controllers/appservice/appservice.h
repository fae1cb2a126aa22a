/* Runs the workload, Services and routes that an AppService declares: see docs/appservice.md. */
#ifndef COR_CONTROLLERS_APPSERVICE_H
#define COR_CONTROLLERS_APPSERVICE_H

#include <coracle/controller.h>

extern const struct cor_controller cor_controller_appservice;

#endif
