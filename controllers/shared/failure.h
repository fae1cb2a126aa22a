/* The Warning that goes with a new failure in an object's status, but not with each retry. */
#ifndef CONTROLLERS_SHARED_FAILURE_H
#define CONTROLLERS_SHARED_FAILURE_H

#include <coracle/plan.h>

struct failure_warning {
    const char *reason;
    const char *message;
    const char *subject;     /* goes before the message in the Event; may be NULL */
    bool is_once_per_reason; /* another message for the same reason is not a new failure */
};

/*
 * Announces `warning` on the primary object, unless `stored` has the same `reason` and `message`.
 * That is the part of the stored status that holds this failure, such as a condition, or NULL.
 * Comparing with the status, and not with memory, keeps a restart from repeating the Event.
 */
void failure_warn_if_new(struct cor_plan *plan, const json_t *stored,
                         struct failure_warning warning);

#endif
