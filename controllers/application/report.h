/* The status and the Events of an Application. */
#ifndef CONTROLLERS_APPLICATION_REPORT_H
#define CONTROLLERS_APPLICATION_REPORT_H

#include <coracle/plan.h>

/* The purpose of a group of writes that is named after the namespace of a cluster. */
enum {
    APPL_FOR_CLUSTER = 1
};

/* Lists `components` in the status, unless it has the same ones, in whatever order. */
void appl_record_components(const json_t *app, const json_t *components, struct cor_plan *plan);

/*
 * Keeps a condition "coracle.dev/<reason>" for as long as something fails for that reason. It is
 * what tells a new failure, which gets an Event, from one that was announced before a restart.
 */
void appl_report(const struct cor_view *view, const json_t *app, struct cor_plan *plan);

#endif
