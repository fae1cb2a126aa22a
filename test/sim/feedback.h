/* The values that a ManifestWork's feedback rules ask its agent for. */
#ifndef SIM_FEEDBACK_H
#define SIM_FEEDBACK_H

#include <coracle/json.h>

/*
 * The `values` of a manifest's `statusFeedback`, or NULL if there are none. Paths may have members,
 * with `\.` for a dot, indexes, and filters such as `[?(@.type=="Ready")]`.
 */
json_t *feedback_new(const json_t *rules, const json_t *object);

#endif
