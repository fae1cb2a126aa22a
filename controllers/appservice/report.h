/* The status, conditions and Events of an AppService. */
#ifndef CONTROLLERS_APPSERVICE_REPORT_H
#define CONTROLLERS_APPSERVICE_REPORT_H

#include "appservice/service.h"

void asvc_report(const struct cor_view *view, const json_t *object, struct cor_plan *plan);

#endif
