/*
 * Keeping children as a controller wants them, much as CreateOrPatch() does in controller-runtime.
 * The controller describes each child in full, and chooses its name.
 */
#ifndef CORACLE_CHILDREN_H
#define CORACLE_CHILDREN_H

#include <coracle/plan.h>

/* What cor_plan_ensure() keeps on a child: which fields it set, and a hash of those not cached. */
#define COR_OUTLINE_ANNOTATION "coracle.dev/rendered-fields"
#define COR_CONTENT_ANNOTATION "coracle.dev/content-hash"

/* An object has this while it holds what a mutating webhook has made of our write. */
#define COR_ADMITTED_ANNOTATION "coracle.dev/admitted"

/* A child that is owned by label has its primary object's UID in this label. */
#define COR_OWNER_UID_LABEL "coracle.dev/owner-uid"

/* A watch of children must keep the first two annotations: list this among its `fields`. */
#define COR_CHILD_FIELDS                                                                           \
    ("metadata.annotations[" COR_OUTLINE_ANNOTATION "]"),                                          \
        ("metadata.annotations[" COR_CONTENT_ANNOTATION "]")

enum cor_child_state {
    COR_CHILD_CURRENT,
    COR_CHILD_WRITTEN,     /* the plan now creates or updates it */
    COR_CHILD_TERMINATING, /* it is left alone, and created again once it has gone */
    COR_CHILD_FAILED, /* the group has failed; with COR_E_NOT_OURS if a stranger has the name */
};

/*
 * Creates `want`, which comes from cor_child_new(), or brings the object of that name to it if the
 * primary object controls it. The kind must be declared with COR_READ, COR_CREATE and COR_UPDATE.
 * The group fails with COR_E_INVALID if `want` does not name the primary object as its controller,
 * or is outside the namespace of a primary object that has one.
 *
 * If the kind is declared `is_owned_by_label`, `want` may be in any namespace that is watched, and
 * its owner references are ignored. A child of an earlier object with the primary object's name is
 * COR_CHILD_TERMINATING, since the runtime deletes it.
 *
 * - What `want` sets is restored, what it used to set is removed, and all else is kept: the
 *   server's defaults and other people's labels, annotations and list elements.
 * - A null member of `want` must be absent, whoever set it: see cor_set_null().
 * - Lists of named elements merge by name, and a renamed port is known by its number and protocol.
 *   Any other list is replaced if it differs.
 * - A zero value equals an absent one, unless the two differ in meaning, as for `replicas`.
 * - What a mutating webhook makes of our write is kept.
 * - Quantities, such as those of `requests` and `limits`, compare by value.
 * - A top-level member that sets more than the watch keeps, such as a ConfigMap's `data`, is
 *   written when its rendering changes, but an edit to it goes unseen.
 */
enum cor_child_state cor_plan_ensure(struct cor_plan *plan, const json_t *want);

/*
 * Sends the update that cor_plan_ensure() would make as a server-side dry run. Nothing is stored,
 * but a refusal skips the rest of the group. Before you delete a child in order to create it again,
 * use this to learn whether the server will accept the new one. It does nothing unless the child
 * exists and the primary object controls it.
 */
void cor_plan_ensure_dry_run(struct cor_plan *plan, const json_t *want);

/*
 * Deletes each object of `kind` that the primary object controls, unless its name is a key of the
 * mapping `kept`, which may be NULL. The kind must be declared `is_owned` or `is_owned_by_label`.
 * With the second, the key of an object that has a namespace is "<namespace>/<name>".
 */
void cor_plan_prune(struct cor_plan *plan, const struct cor_kind *kind, const json_t *kept,
                    const char *why);

/*
 * The same, but it keeps the children that this plan has passed to cor_plan_ensure() or
 * cor_plan_child(), even if that failed. So call it after those. Ensuring a child that it has
 * already deleted is reported as a bug.
 */
void cor_plan_prune_rest(struct cor_plan *plan, const struct cor_kind *kind, const char *why);

/*
 * The object of that name, if `owner` controls it; else NULL. It is looked for in `owner`'s
 * namespace, unless the kind is cluster-scoped.
 */
const json_t *cor_view_child(const struct cor_view *view, const struct cor_kind *kind,
                             const json_t *owner, const char *name);

#endif
