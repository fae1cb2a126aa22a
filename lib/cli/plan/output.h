/* A rehearsal as the records that `plan` prints. docs/plan.md lists their members. */
#ifndef COR_CLI_PLAN_OUTPUT_H
#define COR_CLI_PLAN_OUTPUT_H

#include "dryrun/dry_run.h"

/* One write, with Secret data masked. */
json_t *cor_plan_output_write_new(const struct cor_key_result *chapter,
                                  const struct cor_planned_write *deed);

/* All but the writes. `chapters` are those of the rehearsal's journal. */
json_t *cor_plan_output_summary_new(const struct cor_dry_run *dry_run,
                                    const struct cor_controller *const *controllers,
                                    const struct cor_vec *chapters);

#endif
