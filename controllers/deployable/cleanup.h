/* Deleting children, and the finalizer that leaves time for it. */
#ifndef CONTROLLERS_DEPLOYABLE_CLEANUP_H
#define CONTROLLERS_DEPLOYABLE_CLEANUP_H

#include "deployable/pass.h"

/* Adds the finalizer. Returns whether it was missing. */
bool dpl_plan_finalizer(struct cor_plan *plan, const json_t *hdpl);

void dpl_plan_deletion(const struct dpl_pass *pass, const json_t *child, const char *why);

/* For an hdpl that is being deleted: deletes all its children, and after them the finalizer. */
void dpl_plan_teardown(const struct dpl_pass *pass);

/*
 * For an hdpl that does not exist: fails if objects still bear its marks, so that the runtime logs
 * it once. They are left alone, since a restore may be about to bring the hdpl back.
 */
bool dpl_check_no_orphans(const struct cor_view *view, struct cor_key key, struct cor_error *err);

#endif
