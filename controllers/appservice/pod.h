/* A service's pod template. It depends on neither its replicas, its state nor any status. */
#ifndef CONTROLLERS_APPSERVICE_POD_H
#define CONTROLLERS_APPSERVICE_POD_H

#include "appservice/service.h"

json_t *asvc_pod_template_new(const struct asvc *service);

/* Adds the labels that a workload and its pods have besides those of every child. */
void asvc_label_version(const struct asvc *service, json_t *object);

/*
 * Readies a template for cor_plan_ensure(). Of fields that exclude each other, those that it does
 * not set become null, or the server would refuse to undo an edit that chose another.
 */
void asvc_pin_choices(json_t *template);

#endif
