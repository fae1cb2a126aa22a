/* Wrappers: hub objects in the namespace of a cluster that carry payloads for its agent. */
#ifndef CONTROLLERS_SHARED_HYBRID_WRAPPERS_H
#define CONTROLLERS_SHARED_HYBRID_WRAPPERS_H

#include <coracle/view.h>

/* ManifestWork, the OCM Deployable, then NULL. */
extern const struct cor_kind *const hyb_wrapper_kinds[];

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define hyb_each_wrapper_kind(kind)                                                                \
    for (const struct cor_kind *const *kind##_at = hyb_wrapper_kinds, *kind; (kind = *kind##_at);  \
         kind##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The wrapper kind of an object or a reference, or NULL. */
const struct cor_kind *hyb_wrapper_kind_of(const json_t *object);

/* A payload is whatever stands there, so it may be malformed. NULL past the last. */
size_t hyb_payload_count(const json_t *wrapper);
const json_t *hyb_payload_at(const json_t *wrapper, size_t index);

/* Replaces a payload by a copy of `payload`, or adds it if `index` is past the last. */
void hyb_set_payload(json_t *wrapper, size_t index, const json_t *payload);

/*
 * A wrapper with `payload`, in the cluster namespace `ns`. Its name follows from `prefix` and from
 * the key of `source`, the Application or hdpl that it is for.
 */
json_t *hyb_wrapper_new(const struct cor_kind *kind, const char *ns, const char *prefix,
                        const json_t *source, const json_t *payload);

/*
 * Gives a new `wrapper` its reserved name if it cannot have the one that it has: because another
 * wrapper has it, the caller knows that it `is_taken`, or it has the reserved form.
 */
void hyb_avoid_name_clash(const struct cor_view *view, json_t *wrapper, const json_t *source,
                          bool is_taken);

#endif
