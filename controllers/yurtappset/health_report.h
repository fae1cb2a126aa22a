/* The conditions that sets of both shapes have: Ready, Reconciling, Stalled and Drifted. */
#ifndef CONTROLLERS_YURTAPPSET_HEALTH_REPORT_H
#define CONTROLLERS_YURTAPPSET_HEALTH_REPORT_H

#include "yurtappset/report.h"

/* The set's state after the pass that `report` is about. `report->state` is not read. */
struct yas_state *yas_state_after_pass_new(const struct yas_report *report);

void yas_report_health(const struct yas_report *report);

#endif
