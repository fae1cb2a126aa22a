/*
 * Runs the workload, Services and routes that an AppService declares. docs/reference/appservice.md
 * has the rules.
 */
#ifndef CONTROLLERS_APPSERVICE_APPSERVICE_H
#define CONTROLLERS_APPSERVICE_APPSERVICE_H

#include <coracle/controller.h>

extern const struct cor_controller appservice_controller;

#endif
