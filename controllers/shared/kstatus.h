/*
 * The conditions by which Flux and other tools tell how any object is doing. Beside Ready, it has
 * Stalled while something has failed and Reconciling while something is under way or out of sight.
 * The convention is called kstatus, after the package of sigs.k8s.io/cli-utils that reads it.
 */
#ifndef CONTROLLERS_SHARED_KSTATUS_H
#define CONTROLLERS_SHARED_KSTATUS_H

#include "shared/health.h"

#include <coracle/plan.h>

/* Why a condition is True. With a NULL reason it is absent. */
struct kstatus_cause {
    const char *reason;
    const char *message;
};

struct kstatus {
    struct kstatus_cause stalled;
    struct kstatus_cause reconciling;
    int64_t generation; /* for the conditions' observedGeneration; 0 if the CRD has no such field */
    int64_t deadline;   /* as in struct health: the object is looked at again then */
};

/* The status of the condition Ready for an object in that state. */
const char *kstatus_readiness(enum health_state state);

/* Sets or removes Stalled and Reconciling. Ready is the caller's to set. */
void kstatus_report(const struct cor_view *view, struct kstatus kstatus, struct cor_plan *plan);

/* Since when `object` has been waiting to be ready, by its stored conditions; `now` if it is new.
 */
int64_t kstatus_waiting_since(const json_t *object, int64_t now);

#endif
