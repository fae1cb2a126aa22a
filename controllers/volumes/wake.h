/* The claims that a change to each kind of object concerns. */
#ifndef CONTROLLERS_VOLUMES_WAKE_H
#define CONTROLLERS_VOLUMES_WAKE_H

#include <coracle/controller.h>

extern const struct cor_index vol_claims_by_stem;
extern const struct cor_index vol_claims_by_volume;
extern const struct cor_index vol_claims_by_class;
extern const struct cor_index vol_volumes_by_driver;
extern const struct cor_index vol_classes_by_driver;

cor_map_fn vol_wake_for_pod;
cor_map_fn vol_wake_for_workload;
cor_map_fn vol_wake_namesake;
cor_map_fn vol_wake_for_volume;
cor_map_fn vol_wake_for_attachment;
cor_map_fn vol_wake_for_class;
cor_map_fn vol_wake_for_driver;

#endif
