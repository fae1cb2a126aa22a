/* The health of an Application, which is that of its components. */
#ifndef CONTROLLERS_APPLICATION_READINESS_H
#define CONTROLLERS_APPLICATION_READINESS_H

#include <coracle/plan.h>

/* Sets the kstatus conditions and `componentsReady`. `components` is from appl_components_new(). */
void appl_record_readiness(const struct cor_view *view, const json_t *app, const json_t *components,
                           struct cor_plan *plan);

#endif
