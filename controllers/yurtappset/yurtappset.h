/*
 * Keeps one Deployment or StatefulSet in each pool of a YurtAppSet. docs/reference/yurtappset.md
 * has the rules.
 */
#ifndef CONTROLLERS_YURTAPPSET_YURTAPPSET_H
#define CONTROLLERS_YURTAPPSET_YURTAPPSET_H

#include <coracle/controller.h>

extern const struct cor_controller yurtappset_controller;

/* All that it watches, the sets first. It ends in NULL. */
extern const struct cor_watch *const yas_watches[];

/*
 * A record for each set, by namespace and name. docs/reference/yurtappset.md lists the keys. The
 * view must have been made with `yas_watches`.
 */
json_t *yas_records_new(const struct cor_view *view);

/* The reason of the condition Reconciling while nothing but unreachable pools is waited for. */
#define YAS_POOLS_UNREACHABLE "PoolsUnreachable"

/* What a watch of ControllerRevisions must keep. */
#define YAS_REVISION_FIELDS                                                                        \
    "revision", "data.spec.workloadTemplate", "data.spec.workload", "data.spec.topology",          \
        "data.revision", "metadata.annotations",                                                   \
        ("!metadata.annotations[" COR_LAST_APPLIED_ANNOTATION "]")

/* history.c: what the `rollout` command needs. The view must show sets and ControllerRevisions. */

/* The stored state of the set's rollout: see shared/rollout/engine.h. */
json_t *yas_stored_rollout_new(const struct cor_view *view, const json_t *object);

/* A rollout_revision_new() for each revision of the set's present shape, lowest number first. */
json_t *yas_history_new(const struct cor_view *view, const json_t *object);

/*
 * The set's spec with the last good version put back. NULL if that is unknown, or is the present
 * version.
 */
json_t *yas_good_spec_new(const struct cor_view *view, const json_t *object);

#endif
