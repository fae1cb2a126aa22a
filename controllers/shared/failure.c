#include "shared/failure.h"

void failure_warn_if_new(struct cor_plan *plan, const json_t *stored,
                         struct failure_warning warning)
{
    if (cor_is(stored, warning.reason, "reason") &&
        (warning.is_once_per_reason || cor_is(stored, warning.message, "message")))
        return;
    cor_plan_announce(plan, COR_WARNING, warning.reason, "%s%s%s", warning.subject ?: "",
                      warning.subject ? ": " : "", warning.message);
}
