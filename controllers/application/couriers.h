/* Couriers: the wrappers that each carry a copy of an Application to one cluster. */
#ifndef CONTROLLERS_APPLICATION_COURIERS_H
#define CONTROLLERS_APPLICATION_COURIERS_H

#include <coracle/plan.h>

/* Wrappers by the key of the Application that they claim to carry, whatever their namespace. */
extern const struct cor_index appl_wrappers_by_source;

/* Whether `payload` is the Application that the annotation of `wrapper` names. */
bool appl_is_source_of(const json_t *payload, const json_t *wrapper);

bool appl_is_courier(const json_t *wrapper);

/*
 * Leaves one current courier for the Application at `key` in each cluster that it targets, and none
 * anywhere else. Each cluster namespace is a group of the plan. `app` is NULL if it is gone.
 */
void appl_plan_couriers(const struct cor_view *view, struct cor_key key, const json_t *app,
                        struct cor_plan *plan);

#endif
