/* The status of an hdpl. `reconcile` drafts it from the view, and `report` adds what failed. */
#ifndef CONTROLLERS_DEPLOYABLE_REPORT_H
#define CONTROLLERS_DEPLOYABLE_REPORT_H

#include "deployable/pass.h"

/* Starts the draft, with no entry. */
void dpl_draft_begin(const struct dpl_pass *pass);

/* Adds the entry of a target that has no template. */
void dpl_draft_skipped(const struct dpl_pass *pass, const struct dpl_target *target);

/* Adds the entry of a target that has been planned. */
void dpl_draft_entry(struct dpl_pass *pass, const struct dpl_placed *placed);

/* Keeps the stored entries, but as failed, for a placement that cannot be resolved. */
void dpl_draft_unresolved(const struct dpl_pass *pass, const struct cor_error *err);

/* Sets a condition that is True and is its own reason. A NULL `message` removes it. */
void dpl_draft_condition(const struct dpl_pass *pass, const char *type, const char *message);

/* Says in a healthy entry that old copies are held for the rest of the Application. */
void dpl_draft_waiting_for_siblings(const struct dpl_pass *pass, const char *message);

void dpl_report(const struct cor_view *view, const json_t *hdpl, struct cor_plan *plan);

#endif
