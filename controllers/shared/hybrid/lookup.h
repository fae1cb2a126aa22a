/*
 * Look-ups in which a kind that is not served reads as empty. One that is served but not synced
 * discards the plan, as ever.
 */
#ifndef CONTROLLERS_SHARED_HYBRID_LOOKUP_H
#define CONTROLLERS_SHARED_HYBRID_LOOKUP_H

#include <coracle/controller.h>

/* Every object of a kind, under the value "". */
extern const struct cor_index hyb_index_all;

/* The objects of a namespace by the values of their labels. */
extern const struct cor_index hyb_index_label_value;

/* False only if the declared `kind` is known not to be served. */
bool hyb_is_served(const struct cor_view *view, const struct cor_kind *kind);

/* Fails with MissingAPI, and names the CRD that would serve `kind`. */
bool hyb_fail_unserved(struct cor_error *err, const struct cor_kind *kind);

/* As cor_view_get() and cor_view_find(). `kind` may be NULL, and so may the list. */
const json_t *hyb_get(const struct cor_view *view, const struct cor_kind *kind, struct cor_key key);
const json_t *hyb_find(const struct cor_view *view, const struct cor_kind *kind,
                       const struct cor_index *index, const char *ns, const char *value);

/* cor_view_discover() for an object or a reference. What is not served is UnknownKind. */
bool hyb_discover(const struct cor_view *view, const json_t *object, struct cor_served_kind *served,
                  struct cor_error *err);

/* `ns`, or NULL if the hub knows the kind of an object or a reference to be cluster-scoped. */
const char *hyb_namespace_for(const struct cor_view *view, const json_t *object, const char *ns);

/* The dialect. Each is NULL if neither of its two kinds is served; both must be declared. */
const struct cor_kind *hyb_cluster_kind(const struct cor_view *view);
const struct cor_kind *hyb_wrapper_kind(const struct cor_view *view); /* for new wrappers */
const struct cor_kind *hyb_rule_kind(const struct cor_view *view);    /* for new rules */

/* Fails with MissingAPI if there is no kind for new wrappers. */
bool hyb_check_wrappers(const struct cor_view *view, struct cor_error *err);

/* Wakes the key "<namespace>/<name>". NULL, or any other text, wakes nobody. */
void hyb_wake_key(struct cor_wakeups *wakeups, const char *key);

#endif
