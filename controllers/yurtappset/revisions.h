/*
 * A set's history: one ControllerRevision for each blueprint that it has had.
 *
 * A revision is found by what it records, never by its name. The name is in the pods' labels, so
 * one that another program or release chose has to stay in use.
 */
#ifndef CONTROLLERS_YURTAPPSET_REVISIONS_H
#define CONTROLLERS_YURTAPPSET_REVISIONS_H

#include "yurtappset/set.h"

/* The highest-numbered revision that records the set's blueprint, or NULL. */
const json_t *yas_target_revision(const struct cor_view *view, const struct yas_set *set);

/* The names of all that record it, as the keys of a mapping. */
json_t *yas_matching_revisions_new(const struct cor_view *view, const struct yas_set *set);

/* The highest-numbered revision, whatever it records, or NULL. */
const json_t *yas_newest_revision(const struct cor_view *view, const struct yas_set *set);

/* The stored count, plus the names that turn out to be held by anything but `target`. */
int64_t yas_collision_count(const struct cor_view *view, const struct yas_set *set,
                            const json_t *target);

/* Creates the target, when there is none. Fails if name after name for it is taken. */
void yas_plan_revision(const struct cor_view *view, const struct yas_set *set,
                       struct cor_plan *plan);

/* Makes `target` the newest revision, and deletes the oldest ones beyond the set's limit. */
void yas_plan_history(const struct cor_view *view, const struct yas_set *set, const json_t *target,
                      struct cor_plan *plan);

#endif
