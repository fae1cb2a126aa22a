/*
 * Kinds that a controller learns of only as it runs, such as those of the manifests in an object.
 *
 * A controller with `dynamic_access` and `tracks_reads` finds such a kind in its own cluster, asks
 * for it to be watched, and then uses it like one that it had declared. The watch ends soon after
 * the last key has stopped asking for it. The `rbac` command prints no rule for these kinds.
 *
 * The cache keeps each object's identity, labels and owners, and has cor_index_namespace. Any write
 * to an object wakes its readers. cor_view_whole() gives all of it, with its managed fields, and
 * asks the server only once for each resource version.
 *
 * Both functions can fail with COR_E_PENDING. Carry on as after any failure: the plan will be
 * discarded, and the key woken once there is an answer. It is also woken when an answer changes.
 */
#ifndef CORACLE_DYNAMIC_H
#define CORACLE_DYNAMIC_H

#include <coracle/view.h>

/* Set one of `kind` and `plural`. */
struct cor_kind_query {
    const char *group;   /* "" for the core group */
    const char *version; /* NULL for the one that the server prefers */
    const char *kind;
    const char *plural;

    COR_RESERVED(2);
};

/*
 * The kind as the server serves it, with one version. It lives as long as the controller. NULL,
 * with COR_E_NOT_FOUND, if there is none, and with COR_E_UNAVAILABLE if the server cannot say.
 */
const struct cor_kind *cor_view_find_kind(const struct cor_view *view, struct cor_kind_query query,
                                          struct cor_error *err);

/*
 * Asks for a kind from cor_view_find_kind() to be watched. Returns true once the view shows its
 * objects. Call it in every reconcile that uses the kind.
 */
bool cor_view_watch(const struct cor_view *view, const struct cor_kind *kind,
                    struct cor_error *err);

#endif
