/*
 * Pod templates that someone has edited by hand.
 *
 * Drift is reported and never repaired. So unlike updates, which go by the stamps, this compares a
 * live template with its rendering. Admission webhooks add to templates and change them too, and
 * `metadata.managedFields` tells their work from a person's: it credits whoever sent the request.
 */
#ifndef CONTROLLERS_YURTAPPSET_DRIFT_H
#define CONTROLLERS_YURTAPPSET_DRIFT_H

#include "yurtappset/stamps.h"

/*
 * What a watch must keep for the functions here. No field is called "none", so of the member
 * before it only an empty mapping stays, which is enough to show that a manager wrote there.
 */
#define YAS_DRIFT_FIELDS                                                                           \
    "spec.template", "metadata.managedFields.manager", "metadata.managedFields.operation",         \
        ("metadata.managedFields.fieldsV1.f:metadata.f:annotations[f:" YAS_TEMPLATE_STAMP "]"),    \
        "metadata.managedFields.fieldsV1.f:spec.f:selector.none",                                  \
        "metadata.managedFields.fieldsV1.f:spec.f:template.f:metadata",                            \
        "metadata.managedFields.fieldsV1.f:spec.f:template.f:spec.none"

/* False if its spec is still as it was created. That is much cheaper to ask than the next. */
bool yas_may_have_drifted(const json_t *live);

/*
 * Whether somebody else has written a field of its pod template. `kubectl get -o yaml` leaves the
 * managers out, and then anyone may have.
 */
bool yas_may_be_hand_edited(const json_t *live);

/*
 * The path of the first field in which someone has edited the pod template of `live` away from
 * that of `rendered`, owned; or NULL. `kubectl rollout restart` is no such edit.
 */
char *yas_drift_new(const json_t *live, const json_t *rendered);

/* Whether both make the same pods, apart from their revision label and the time of a restart. */
bool yas_makes_same_pods(const json_t *live, const json_t *rendered);

/*
 * Whether `kubectl rollout undo` has given a Deployment an earlier pod template. It copies back the
 * annotations of that time too, so the stamps look as if we had yet to update the workload.
 */
bool yas_was_rolled_back(const json_t *live);

#endif
