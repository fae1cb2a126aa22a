/* Slips in a set that stop nothing, but keep it from doing what its author meant. */
#ifndef CONTROLLERS_YURTAPPSET_WARNINGS_H
#define CONTROLLERS_YURTAPPSET_WARNINGS_H

#include "yurtappset/state.h"

/* A list of mappings, each with a "reason" and a "message". */
json_t *yas_warnings_new(const struct cor_view *view, const struct yas_set *set,
                         const struct yas_state *state);

/* Adds one to such a list. */
void yas_warn(json_t *warnings, const char *reason, const char *format, ...) COR_PRINTF(3, 4);

/*
 * Puts them in the condition Validated, which is absent unless it is False, and in an Event. A
 * field that we know but an older server has dropped from a write gets only an Event.
 */
void yas_report_warnings(const struct cor_view *view, const struct yas_set *set,
                         const struct yas_state *state, struct cor_plan *plan);

#endif
