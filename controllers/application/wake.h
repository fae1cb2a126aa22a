/* Which Applications a change concerns. */
#ifndef CONTROLLERS_APPLICATION_WAKE_H
#define CONTROLLERS_APPLICATION_WAKE_H

#include <coracle/controller.h>

/* The indexes of Applications that these functions need. */
extern const struct cor_index *const appl_indexes[];

cor_map_fn appl_wake_for_application;
cor_map_fn appl_wake_for_cluster;
cor_map_fn appl_wake_for_hub_object;
cor_map_fn appl_wake_for_wrapper;

#endif
