/* The PersistentVolumeClaimRuntime beside a claim, which owns it without controlling it. */
#ifndef CONTROLLERS_VOLUMES_CLAIM_RUNTIME_H
#define CONTROLLERS_VOLUMES_CLAIM_RUNTIME_H

#include <coracle/plan.h>

/* Stores `summary` in it, unless it says the same already. A NULL `runtime` is created. */
void vol_plan_runtime(struct cor_plan *plan, const json_t *runtime, const json_t *claim,
                      const json_t *summary);

#endif
