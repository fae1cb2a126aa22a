/* The conditions Ready, Reconciling and Stalled of Deployables, assemblers and Applications. */
#ifndef CONTROLLERS_SHARED_HYBRID_STATUS_H
#define CONTROLLERS_SHARED_HYBRID_STATUS_H

#include "shared/conditions.h"

/*
 * Whether the CRD of `primary`, a Deployable or an assembler, keeps what release 0.1 did not write.
 * Such a CRD gives `status.observedGeneration` a default, and so every object shows it.
 */
bool hybrid_keeps_conditions(const struct cor_view *view, const json_t *primary);

/* Where the conditions go. */
struct hybrid_status {
    const struct cor_view *view;
    struct cor_plan *plan;
    int64_t generation; /* as in struct kstatus */
};

/* For an object that is in `state` for one cause. */
void hybrid_report_cause(struct hybrid_status status, enum health_state state,
                         struct kstatus_cause cause);

/* For one whose pass has failed with `code`. It is Stalled unless a retry may mend that. */
void hybrid_report_failure(struct hybrid_status status, enum cor_code code,
                           struct kstatus_cause cause);

/* For one that is as well as its parts, each a `noun`. `failure` is the reason if some fail. */
void hybrid_report_parts(struct hybrid_status status, const struct tally *parts, const char *noun,
                         const char *failure);

/* The same for an assembler or an Application. */
void hybrid_report_components(struct hybrid_status status, const struct tally *components);

#endif
