/* The objects that an hdpl may change and delete. Nothing else is ever written to. */
#ifndef CONTROLLERS_DEPLOYABLE_CHILDREN_H
#define CONTROLLERS_DEPLOYABLE_CHILDREN_H

#include <coracle/view.h>

/* A list of the wrappers and listed objects whose marks name the hdpl at `key`, child or not. */
json_t *dpl_marked_new(const struct cor_view *view, struct cor_key key);

/*
 * Whether `object` is marked by `hdpl`, is nobody else's, and is a wrapper in the namespace of a
 * cluster or a hub object that the hdpl's namespace may touch.
 */
bool dpl_is_child(const struct cor_view *view, const json_t *hdpl, const json_t *object);

/* The children of `hdpl`: a mapping from each namespace to a list, oldest first. */
json_t *dpl_children_new(const struct cor_view *view, const json_t *hdpl);

/*
 * Fails if an object is left out of the children only because the hub cannot say enough: it serves
 * no kind of cluster, or discovery fails for the object's kind.
 */
bool dpl_check_children_known(const struct cor_view *view, const json_t *hdpl,
                              struct cor_error *err);

/* Whether a child is the copy of a dependency. */
bool dpl_is_copy(const json_t *child);

/* The object that a child stands for: a wrapper's payload, or the child itself. */
const json_t *dpl_object_of(const json_t *child);

/* Where that object is, for a message, such as "cluster 'east'". Owned. */
char *dpl_place_new(const json_t *child);

/* Fails with NameConflict, because somebody else's `object` has the name that a child needs. */
bool dpl_fail_in_the_way(struct cor_error *err, const json_t *object);

#endif
