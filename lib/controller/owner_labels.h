/*
 * The marks that stand in for an owner reference: see `is_owned_by_label` in struct cor_watch.
 *
 *     label       coracle.dev/owner-uid   the primary object's UID
 *     annotation  coracle.dev/owner       PROGRAM/CONTROLLER/ and the primary object's key
 *     annotation  coracle.dev/owned-as    the child's own key
 *
 * A key is NAMESPACE/NAME, or NAME for a cluster-scoped object. The last mark keeps a clone of a
 * child, made by a person or another tool, from passing for ours. Clusters store all three, so
 * their form must not change.
 */
#ifndef COR_CONTROLLER_OWNER_LABELS_H
#define COR_CONTROLLER_OWNER_LABELS_H

#include "controller/source.h"

#define COR_OWNER_ANNOTATION "coracle.dev/owner"
#define COR_OWNED_AS_ANNOTATION "coracle.dev/owned-as"

/* Files objects under their COR_OWNER_ANNOTATION. */
extern const struct cor_index cor_index_owner;

/* Gives `child`, which is of the kind of `source`, the marks of `owner`. */
void cor_mark_child(json_t *child, const struct cor_source *source, const json_t *owner);

/* Removes any marks, such as those that came with labels and annotations copied from elsewhere. */
void cor_unmark_child(json_t *child);

/*
 * The key of the primary object that a COR_OWNER_ANNOTATION names, as a part of `annotation`. NULL
 * if that is NULL, is another controller's, or names what this process does not watch.
 */
const char *cor_owner_key_in(const struct cor_source *source, const char *annotation);

/* Whether `object` has this controller's marks, of any primary object. */
bool cor_is_marked(const struct cor_source *source, const json_t *object);

/* Whether it has those of the primary object at `key`, or of an earlier one of that name. */
bool cor_is_marked_for(const struct cor_source *source, const json_t *object, struct cor_key key);

/* Whether it has those of `owner` itself. */
bool cor_is_marked_by(const struct cor_source *source, const json_t *object, const json_t *owner);

/* Lists, lent by the view, of the objects that pass those two tests. */
const json_t *cor_view_marked_for(const struct cor_view *view, const struct cor_source *source,
                                  struct cor_key key);
const json_t *cor_view_marked_by(const struct cor_view *view, const struct cor_source *source,
                                 const json_t *owner);

#endif
