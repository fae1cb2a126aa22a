/* A rehearsal as the records that `plan` prints. docs/plan.md lists their members. */
#ifndef COR_COMMAND_PLAN_FORECAST_H
#define COR_COMMAND_PLAN_FORECAST_H

#include "rehearsal/rehearsal.h"

/* One write, with Secret data masked. */
json_t *cor_forecast_write_new(const struct cor_chapter *chapter, const struct cor_deed *deed);

/* All but the writes. `chapters` are those of the rehearsal's journal. */
json_t *cor_forecast_summary_new(const struct cor_rehearsal *rehearsal,
                                 const struct cor_controller *const *controllers,
                                 const struct cor_vec *chapters);

#endif
