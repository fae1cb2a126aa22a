/* The status of an hdpl. `reconcile` drafts it from the view, and `report` adds what failed. */
#ifndef COR_CONTROLLERS_DEPLOYABLE_REPORT_H
#define COR_CONTROLLERS_DEPLOYABLE_REPORT_H

#include "deployable/pass.h"

/* Starts the draft, with no entry. */
void dpl_draft_begin(const struct dpl_pass *pass);

/* Adds the entry of a target that has no template. */
void dpl_draft_skipped(const struct dpl_pass *pass, const struct dpl_target *target);

/* Adds the entry of a target with that main `child`, or NULL. False if its agent has failed. */
bool dpl_draft_entry(const struct dpl_pass *pass, const struct dpl_target *target,
                     const json_t *child);

void dpl_report(const struct cor_view *view, const json_t *hdpl, struct cor_plan *plan);

#endif
