/*
 * Status feedback: the few fields of an object in a managed cluster that its agent copies into the
 * ManifestWork. We ask for those that health_of() reads, and put them back together.
 */
#ifndef CONTROLLERS_SHARED_HYBRID_FEEDBACK_H
#define CONTROLLERS_SHARED_HYBRID_FEEDBACK_H

#include <coracle/object.h>

/* Asks for the fields of `payload` in `config`, its entry of `spec.manifestConfigs`. */
void feedback_request(json_t *config, const json_t *payload);

/*
 * The payload of `work`, with each of those fields as the agent last saw it. One is the annotation
 * with the template's hash, which tells what the rest describes. NULL if there is no feedback.
 */
json_t *feedback_object_new(const json_t *work);

/* Whether the agent has at some time applied one of our templates to the object. */
bool feedback_shows_our_apply(const json_t *work);

/* Whether the object is known to go when `work` is deleted. */
bool feedback_shows_work_as_owner(const json_t *work);

/* Whether the cluster is known to have had the object before the agent first applied it. */
bool feedback_predates_work(const json_t *work);

#endif
