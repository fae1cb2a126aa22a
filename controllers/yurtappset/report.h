/* What every shape's status has in common. */
#ifndef YAS_REPORT_H
#define YAS_REPORT_H

#include "yurtappset/set.h"

void yas_report(const struct cor_view *view, const json_t *object, struct cor_plan *plan);

/* Whether the pass found that the set cannot be acted on. */
bool yas_was_refused(const struct cor_view *view);

/* A failure in words that name its pool, if it has one. Owned. */
char *yas_failure_new(const struct cor_outcome *outcome);

/* How many writes to `kind` succeeded for `purpose`. */
size_t yas_count_done(const struct cor_view *view, enum yas_purpose purpose,
                      const struct cor_kind *kind);

#endif
