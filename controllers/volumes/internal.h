/* The flags of the volumes controller. */
#ifndef CONTROLLERS_VOLUMES_INTERNAL_H
#define CONTROLLERS_VOLUMES_INTERNAL_H

#include <coracle/admission.h>
#include <coracle/controller.h>
#include <coracle/plan.h>
#include <coracle/poll.h>

extern const struct cor_flag vol_flag_admission;
extern const struct cor_flag vol_flag_exclusive_drivers;
extern const struct cor_flag vol_flag_usage;

/* As vol_sharing_of() takes them. */
const char *vol_exclusive_drivers(const struct cor_view *view);

/* The verdict on a workload that is being created, changed or scaled. */

extern const struct cor_webhook vol_webhook;

/* How full each mounted claim is, as its kubelet reports it. */

extern const struct cor_poll vol_usage_poll;

/* Puts the claim's sample, if it has one that is worth a write, in place of `usageBytes`. */
void vol_update_usage(const struct cor_view *view, const json_t *claim, json_t *summary);

/* The PersistentVolumeClaimRuntime beside a claim, which owns it without controlling it. */

/* Stores `summary` in it, unless it says the same already. A NULL `runtime` is created. */
void vol_plan_runtime(struct cor_plan *plan, const json_t *runtime, const json_t *claim,
                      const json_t *summary);

/* The claims that a change to each kind of object concerns. */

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
