#include "shared/hybrid/hybrid.h"

enum {
    MANY_PARTS = 16
};

struct cor_health health_of_target(const json_t *entry)
{
    const char *cause =
        cor_get_str(entry, "message") ?: cor_get_str_or(entry, "it is not deployed yet", "reason");
    if (cor_is(entry, HYB_DEPLOYED, "phase") || cor_is(entry, HYB_AWAITING_ROLLOUT, "reason"))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};
    if (cor_is(entry, HYB_FAILED, "phase"))
        return cor_health(COR_HEALTH_FAILED, "%s", cause);
    if (cor_is(entry, HYB_CLUSTER_UNREACHABLE, "reason"))
        return cor_health(COR_HEALTH_UNKNOWN, "%s", cause);
    return cor_health(COR_HEALTH_PROGRESSING, "%s", cause);
}

/* Its cause starts with the target's key. */
static struct cor_health worst_target(const json_t *hdpl)
{
    struct cor_health worst = health_of_target(NULL);
    bool has_target = false;
    cor_each_member (key, entry, cor_get(hdpl, "status", HYB_TARGETS)) {
        if (cor_is(entry, HYB_NO_TEMPLATE, "reason"))
            continue;
        struct cor_health health = health_of_target(entry);
        if (health.state != COR_HEALTH_HEALTHY)
            health = cor_health(health.state, "%s: %s", key, health.cause);
        if (!has_target || health.state > worst.state)
            worst = health;
        has_target = true;
    }
    return worst;
}

/*
 * The worst entry and the conditions usually say the same, and the entry says it more briefly. So
 * the conditions are used only if they know of something worse, such as a halted rollout.
 */
struct cor_health health_of_deployable(const json_t *hdpl)
{
    struct cor_health worst = worst_target(hdpl);
    bool has_conditions = cor_condition_of(hdpl, "Ready") != NULL;
    struct cor_health whole = health_of(hdpl, (struct cor_health_evidence){0});
    if (cor_is_deleting(hdpl) || !cor_is_observed(hdpl))
        return whole;
    if (!has_conditions)
        return worst;

    bool has_entries = cor_len(cor_get(hdpl, "status", HYB_TARGETS)) > 0;
    return has_entries && worst.state >= whole.state ? worst : whole;
}

struct cor_health health_of_member(const json_t *hdpl, const char *rule)
{
    if (rule && !hyb_is_placed_by(hdpl, rule))
        return cor_health(COR_HEALTH_PROGRESSING, "it is not yet placed by rule '%s'", rule);
    return health_of_deployable(hdpl);
}

bool hyb_keeps_conditions(const struct cor_view *view, const json_t *primary)
{
    return cor_has(primary, "status", "observedGeneration") ||
           cor_view_keeps_status_field(view, cor_view_kind(view, 0), "conditions");
}

static void report(struct hyb_status status, enum cor_health_state state,
                   struct cor_kstatus_cause cause, struct cor_kstatus kstatus)
{
    kstatus.state = state;
    kstatus.ready = cause;
    kstatus.generation = status.generation;
    cor_plan_set_kstatus(status.plan, kstatus);
}

void hyb_report_cause(struct hyb_status status, enum cor_health_state state,
                      struct cor_kstatus_cause cause)
{
    struct cor_kstatus kstatus = {0};
    if (state == COR_HEALTH_FAILED)
        kstatus.stalled = cause;
    else if (state != COR_HEALTH_HEALTHY)
        kstatus.reconciling = cause;
    report(status, state, cause, kstatus);
}

void hyb_report_failure(struct hyb_status status, enum cor_code code,
                        struct cor_kstatus_cause cause)
{
    hyb_report_cause(status, cor_needs_help(code) ? COR_HEALTH_FAILED : COR_HEALTH_PROGRESSING,
                     cause);
}

/* `lead`, which may be NULL, and the clauses about the parts from the state `worst` to `best`. */
static char *message_new(const char *lead, const struct tally *parts, const char *noun,
                         enum cor_health_state worst, enum cor_health_state best)
{
    struct cor_buf message = {0};
    cor_buf_add_str(&message, lead ?: "");
    for (int state = (int)worst; state >= (int)best; state--)
        tally_write(&message, parts, (enum cor_health_state)state, noun);
    return cor_buf_take(&message);
}

static enum cor_health_state state_of(const struct tally *parts, struct cor_kstatus rollout)
{
    enum cor_health_state state = tally_state(parts);
    if (rollout.stalled.reason || state == COR_HEALTH_FAILED)
        return COR_HEALTH_FAILED;
    return rollout.reconciling.reason ? COR_HEALTH_PROGRESSING : state;
}

void hyb_report_parts(struct hyb_status status, const struct tally *parts, const char *noun,
                      const char *failure)
{
    struct cor_kstatus rollout =
        rollout_kstatus(condition_in(cor_plan_status(status.plan), ROLLOUT_CONDITION));
    enum cor_health_state state = state_of(parts, rollout);
    cor_auto_free char *failing =
        message_new(rollout.stalled.message, parts, noun, COR_HEALTH_FAILED, COR_HEALTH_FAILED);
    cor_auto_free char *pending = message_new(rollout.reconciling.message, parts, noun,
                                              COR_HEALTH_UNKNOWN, COR_HEALTH_PROGRESSING);
    cor_auto_free char *all = message_new(
        rollout.stalled.message ?: rollout.reconciling.message, parts, noun, COR_HEALTH_FAILED,
        state == COR_HEALTH_HEALTHY ? state : COR_HEALTH_PROGRESSING);

    bool is_unreachable = parts->in_state[COR_HEALTH_UNKNOWN].count > 0;
    const char *wait = is_unreachable ? HYB_CLUSTER_UNREACHABLE : HYB_PROGRESSING;
    struct cor_kstatus kstatus = {0};
    if (*failing)
        kstatus.stalled = (struct cor_kstatus_cause){rollout.stalled.reason ?: failure, failing};
    if (*pending)
        kstatus.reconciling =
            (struct cor_kstatus_cause){rollout.reconciling.reason ?: wait, pending};

    const char *reason = kstatus.stalled.reason ?: kstatus.reconciling.reason ?: "Healthy";
    report(status, state, (struct cor_kstatus_cause){reason, all}, kstatus);

    /*
     * Each part wakes us when it becomes healthy, and each reconcile looks at all the parts.
     * Without batches, the work would grow with the square of their number.
     */
    if (parts->in_state[COR_HEALTH_PROGRESSING].count >= MANY_PARTS)
        cor_plan_debounce(status.plan);
}

void hyb_report_components(struct hyb_status status, const struct tally *components)
{
    if (components->total > 0)
        hyb_report_parts(status, components, "component", "ComponentsFailing");
    else
        report(status, COR_HEALTH_PROGRESSING,
               (struct cor_kstatus_cause){"NoComponents", "it has no components"},
               (struct cor_kstatus){0});
}
