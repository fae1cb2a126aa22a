/*
 * A YurtAppSet as the reconciler works on it.
 *
 * A shape says which pools a set wants, drafts each pool's workload and words the status.
 * Ownership, revisions and the life of a workload are the same for every shape.
 */
#ifndef CONTROLLERS_YURTAPPSET_SET_H
#define CONTROLLERS_YURTAPPSET_SET_H

#include <coracle/plan.h>

/* Why a write or a failure is in a plan. The report decides by this where to show it. */
enum yas_purpose {
    YAS_RECONCILE, /* a failure of the pass as a whole */

    /* The set gets nothing but a status. The error has a reason: see cor_blame(). */
    YAS_REFUSE,

    /* These come in a pass of their own, before any pool is looked at. */
    YAS_RELEASE,
    YAS_ADOPT,
    YAS_STAMP,
    YAS_CREATE_REVISION,

    /* These are in a group named "<pool>" or "<pool>/surplus". */
    YAS_CREATE,
    YAS_UPDATE,
    YAS_DELETE,
    YAS_DELETE_DUPLICATE,

    YAS_KEEP_HISTORY,
    YAS_PURPOSE_COUNT,
};

/* How a message about one pool starts, in the log and in the shapes' own conditions. */
#define YAS_POOL_PREFIX "pool '%s': "

struct yas_report;

struct yas_set {
    const json_t *object;
    const struct yas_shape *shape;
    json_t *owner; /* the set as its children refer to it: by its shape's own version */

    const struct cor_kind *kind; /* of its workloads */
    struct cor_selector *claim;  /* what the labels of its children match */
    const char *claim_value;     /* the value of a label that all of them have, or NULL */
    json_t *pools;               /* the wanted pools by name, each as the shape describes it */
    json_t *blueprint;           /* the part of the spec that revisions record, with defaults */
    json_t *revision_labels;

    /* It names or selects pools and none is found, which is more likely a slip than a wish. */
    bool has_no_targets;
};

struct yas_shape {
    const char *api_version;
    const char *blueprint_key;    /* under `spec`, in the set and in a revision's data */
    const char *update_condition; /* the one that is False while an update is failing */
    bool undoes_scaling;          /* replicas set by hand or by an autoscaler are put back */
    bool spares_old_duplicates;   /* a pool's second workload stays if we never wrote to it */

    /* Validates `set->object`, and fills in the claim and `revision_labels`. */
    bool (*read)(struct yas_set *set, struct cor_error *err);

    /* Fills in `pools`. Fails, with a reason, if the cluster's state forbids acting on the set. */
    bool (*find_pools)(const struct cor_view *view, struct yas_set *set, struct cor_error *err);

    /* Optional. Fills in the defaults of a blueprint: the set's or a revision's. */
    void (*complete)(const struct yas_set *set, json_t *blueprint);

    /* Optional. Whether an owned workload stays in the set although its labels miss the claim. */
    bool (*inherits)(const json_t *workload);

    /* Optional. Whether OpenYurt had given a workload the part of its pool that revisions lack. */
    bool (*agrees_with_pool)(const json_t *workload, const json_t *pool);

    /* The workload that the user asks for in `pool`. yas_render_new() makes it safe to write. */
    json_t *(*draft_new)(const struct yas_set *set, const char *pool, const char *revision,
                         struct cor_error *err);

    /* Whether a patch goes into a pool's draft, which may then hold anything. */
    bool (*is_patched)(const struct yas_set *set, const char *pool);

    /* Whether a draft still confines its pods to the pool's nodes. */
    bool (*is_confined)(const struct yas_set *set, const char *pool, const json_t *draft);

    /* Optional. Warns of names in the spec that stand for nothing: see yas_warn(). */
    void (*check_names)(const struct cor_view *view, const struct yas_set *set, json_t *warnings);

    /* Adds the shape's own status fields, conditions and Events, for a valid set or not. */
    void (*report)(const struct yas_report *report);
};

const struct yas_shape *yas_shape_of(const json_t *object);

/* NULL, with a reason in `err`, for a set that cannot be acted on. `object` is borrowed. */
struct yas_set *yas_set_new(const struct cor_view *view, const json_t *object,
                            struct cor_error *err);
void yas_set_free(struct yas_set *set);
COR_DEFINE_CLEANUP(yas_set)

/* How much of the set's name, at most `limit` bytes, can start another name before a dash. */
int yas_stem_len(const struct yas_set *set, size_t limit);

#endif
