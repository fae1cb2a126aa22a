/* The end of discovery: an Application hands what it has found to an assembler. */
#ifndef CONTROLLERS_APPLICATION_HANDOVER_H
#define CONTROLLERS_APPLICATION_HANDOVER_H

#include <coracle/plan.h>

/* Creates the assembler that `app` asks for, once there are `components` to put in it. */
void appl_plan_assembler(const struct cor_view *view, const json_t *app, const json_t *components,
                         struct cor_plan *plan);

/* Ends discovery if that assembler exists, whoever made it. Returns whether it does so. */
bool appl_plan_completion(const struct cor_view *view, const json_t *app, struct cor_plan *plan);

#endif
