/*
 * The label and two annotations that stand in for an owner reference, here called the owner labels.
 * See `is_owned_by_label` in struct cor_watch.
 *
 *     label       coracle.dev/owner-uid   the primary object's UID
 *     annotation  coracle.dev/owner       PROGRAM/CONTROLLER/ and the primary object's key
 *     annotation  coracle.dev/owned-as    the child's own key
 *
 * A key is NAMESPACE/NAME, or NAME for a cluster-scoped object. If a person or another tool clones
 * a child, the last annotation no longer matches, so we do not take the clone for ours. Clusters
 * store all three, so their form must not change.
 */
#ifndef COR_CONTROLLER_OWNER_LABELS_H
#define COR_CONTROLLER_OWNER_LABELS_H

#include "controller/source.h"

#define COR_OWNER_ANNOTATION "coracle.dev/owner"
#define COR_OWNED_AS_ANNOTATION "coracle.dev/owned-as"

/* Files objects under their COR_OWNER_ANNOTATION. */
extern const struct cor_index cor_index_owner;

/* Gives `child`, which is of the kind of `source`, the owner labels that name `owner`. */
void cor_owner_labels_set(json_t *child, const struct cor_source *source, const json_t *owner);

/* They may have come with labels and annotations that a reconciler copied from elsewhere. */
void cor_owner_labels_remove(json_t *child);

/*
 * The key of the primary object that a COR_OWNER_ANNOTATION names, as a part of `annotation`. NULL
 * if that is NULL, is another controller's, or names what this process does not watch.
 */
const char *cor_owner_key_in(const struct cor_source *source, const char *annotation);

/* Whether `object` has owner labels of this controller, whichever primary object they name. */
bool cor_has_owner_labels(const struct cor_source *source, const json_t *object);

/* Whether they name the primary object at `key`, or an earlier one that had that key. */
bool cor_has_owner_key(const struct cor_source *source, const json_t *object, struct cor_key key);

/* Whether the label has the UID of `owner`, which may be NULL. It looks at no annotation. */
bool cor_has_owner_uid(const json_t *object, const json_t *owner);

/* Whether they name `owner` itself, by its key and by its UID. */
bool cor_is_owned_by_label(const struct cor_source *source, const json_t *object,
                           const json_t *owner);

/* The objects that pass cor_has_owner_key(), and those that pass cor_is_owned_by_label(). */
const json_t *cor_view_with_owner_key(const struct cor_view *view, const struct cor_source *source,
                                      struct cor_key key);
const json_t *cor_view_owned_by_label(const struct cor_view *view, const struct cor_source *source,
                                      const json_t *owner);

#endif
