/*
 * Who uses a claim. A pod belongs to its workload and a ReplicaSet to its Deployment, so the users
 * are roots: workloads that belong to no other. A root uses a claim while it declares it, and while
 * one of its pods is live on it.
 */
#ifndef CONTROLLERS_SHARED_CLAIMS_USERS_H
#define CONTROLLERS_SHARED_CLAIMS_USERS_H

#include "shared/claims/uses.h"

#include <coracle/view.h>

struct vol_user {
    const json_t *root; /* borrowed from the view */
    bool declares;
    struct vol_use use; /* zeroed unless it declares */

    /* Of its live pods on the claim. */
    int64_t live_pods;
    bool has_live_writer;
    const char *node; /* that they are all on, or NULL */
};

struct vol_users {
    struct vol_user *items; /* oldest first; then by kind and name */
    size_t len;
    json_t *nodes; /* of their live pods, by name: each has "name", and perhaps "isMounted" */
};

/* The view must have the watches of watches.h. */
struct vol_users *vol_users_new(const struct cor_view *view, const json_t *claim);
void vol_users_free(struct vol_users *users);
COR_DEFINE_CLEANUP(vol_users)

/* Lends each pod that is on the claim, live or not, for one call. */
void vol_visit_pods(const struct cor_view *view, const json_t *claim,
                    void (*visit)(void *arg, const json_t *pod), void *arg);

/* Orders by kind, name and apiVersion. It is 0 for the same workload, whatever its UID. */
int vol_compare_workloads(const json_t *a, const json_t *b);

/* The claims that a pod names or has for its ephemeral volumes, as a list. */
json_t *vol_pod_claims_new(const json_t *pod);

#endif
