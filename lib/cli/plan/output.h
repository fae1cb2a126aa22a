/* The result of a dry run, as `plan` prints it. */
#ifndef COR_CLI_PLAN_OUTPUT_H
#define COR_CLI_PLAN_OUTPUT_H

#include "cli/command.h"
#include "dryrun/dry_run.h"

/* output.c: the records of `-o json`. docs/reference/plan.md lists their members. */

/* One write, with Secret data masked. `abridge` may be NULL. */
json_t *cor_plan_output_write_new(const struct cor_key_result *result,
                                  const struct cor_planned_write *write, cor_abridge_fn *abridge);

/* All but the writes. `results` come from cor_journal_list(). */
json_t *cor_plan_output_summary_new(const struct cor_dry_run *dry_run,
                                    const struct cor_controller *const *controllers,
                                    const struct cor_vec *results);

/* changes.c: the differences between two forms of an object, field by field. */

/*
 * A list of {"path", "before", "after"}, in the order of the keys; a side that lacks the field is
 * left out. Paths look like `spec.containers[name=web].args[0]` and `labels["a.io/b"]`. Two
 * spellings of one resource quantity are no change.
 */
json_t *cor_changes_new(const json_t *before, const json_t *after);

/* mask.c: hiding Secret data, wherever in an object a Secret stands. */

/*
 * Replaces each such value in two forms of an object, of which either may be NULL. It becomes "***"
 * or, if the other form has another, "*** (before)" or "*** (after)", so that a change still shows.
 * The same goes for annotations that copy or hash the data.
 */
void cor_mask_secrets(json_t *before, json_t *after);

/* display.c: the records as a diff for people. Control characters in them are escaped. */

struct cor_display {
    struct cor_buf *out;
    bool has_colour;
};

void cor_display_changes(struct cor_display display, const json_t *changes);
void cor_display_write(struct cor_display display, const json_t *write);
void cor_display_summary(struct cor_display display, const json_t *summary);

#endif
