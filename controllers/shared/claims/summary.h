/* All that is known about a claim, in the form of its PersistentVolumeClaimRuntime's `Spec`. */
#ifndef CONTROLLERS_SHARED_CLAIMS_SUMMARY_H
#define CONTROLLERS_SHARED_CLAIMS_SUMMARY_H

#include "shared/claims/findings.h"

struct vol_summary_options {
    const json_t *stored; /* the `Spec` so far, or NULL: its timestamps and usage are kept */
    const char *exclusive_drivers;
    bool may_lack_volumes; /* so a bound claim without one in view is not taken for lost */
    bool lists_all_users;  /* more than an object has room for */
};

json_t *vol_summary_new(const struct cor_view *view, const json_t *claim,
                        struct vol_summary_options options);

/* The owner reference that makes `runtime` the object of the claim of its name, or NULL. */
const json_t *vol_claim_reference(const json_t *runtime);

/* Its `Spec`, if it is the object of this very claim; else NULL. */
const json_t *vol_stored_summary(const json_t *runtime, const json_t *claim);

#endif
