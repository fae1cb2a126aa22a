#include "shared/conditions.h"

#include "meta/values.h"
#include "shared/fields.h"

const json_t *condition_in(const json_t *status, const char *type)
{
    return cor_find(cor_get(status, "conditions"), "type", type);
}

void condition_set_or_remove(struct cor_plan *plan, struct cor_condition condition)
{
    if (condition.message)
        cor_plan_set_condition(plan, condition);
    else
        cor_plan_remove_condition(plan, condition.type);
}

/*
 * Normally the wait began when Reconciling became True. Once the wait has ended in failure,
 * Reconciling is removed, and we take the time of Ready, which has been False all along. An edit of
 * the object starts a new wait, and Reconciling comes back with a new time.
 */
int64_t kstatus_waiting_since(const json_t *object, int64_t now)
{
    if (cor_get_int(object, 0, "status", "observedGeneration") != cor_generation(object) ||
        meta_condition_is(object, "Ready", "True"))
        return now;

    const json_t *condition =
        cor_condition_of(object, "Reconciling") ?: cor_condition_of(object, "Ready");
    return time_or(cor_get_str(condition, "lastTransitionTime"), now);
}

enum {
    DEFAULT_LIMIT = 3
};

static size_t limit_of(const struct shortlist *list)
{
    return list->limit ?: DEFAULT_LIMIT;
}

void shortlist_release(struct shortlist *list)
{
    cor_buf_release(&list->text);
}

void shortlist_add(struct shortlist *list, const char *name, const char *detail)
{
    if (++list->count > limit_of(list))
        return;
    cor_buf_printf(&list->text, "%s%s", list->count > 1 ? ", " : "", name);
    if (detail && *detail)
        cor_buf_printf(&list->text, " (%s)", detail);
}

void shortlist_write(struct cor_buf *out, const struct shortlist *list)
{
    cor_buf_add_str(out, cor_buf_str(&list->text));
    if (list->count > limit_of(list))
        cor_buf_printf(out, " and %zu more", list->count - limit_of(list));
}

void tally_release(struct tally *tally)
{
    for (size_t state = 0; state < HEALTH_STATE_COUNT; state++)
        shortlist_release(&tally->in_state[state]);
}

void tally_add(struct tally *tally, const char *name, const struct cor_health *health)
{
    tally->total++;
    shortlist_add(&tally->in_state[health->state], name, health->cause);
    if (health->deadline && (!tally->deadline || health->deadline < tally->deadline))
        tally->deadline = health->deadline;
}

enum cor_health_state tally_state(const struct tally *tally)
{
    enum cor_health_state state = COR_HEALTH_FAILED;
    while (state != COR_HEALTH_HEALTHY && tally->in_state[state].count == 0)
        state--;
    return state;
}

void tally_write(struct cor_buf *out, const struct tally *tally, enum cor_health_state state,
                 const char *noun)
{
    static const char *const predicates[] = {
        [COR_HEALTH_HEALTHY] = "healthy",
        [COR_HEALTH_PROGRESSING] = "progressing",
        [COR_HEALTH_UNKNOWN] = "unreachable",
        [COR_HEALTH_FAILED] = "failing",
    };
    const struct shortlist *list = &tally->in_state[state];
    if (list->count == 0)
        return;

    cor_buf_separate(out, "; ");
    cor_buf_printf(out, "%zu of %zu %s%s %s %s", list->count, tally->total, noun,
                   tally->total == 1 ? "" : "s", list->count == 1 ? "is" : "are",
                   predicates[state]);
    if (state != COR_HEALTH_HEALTHY) {
        cor_buf_add_str(out, ": ");
        shortlist_write(out, list);
    }
}
