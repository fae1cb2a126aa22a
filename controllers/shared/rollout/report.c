/* A rollout's condition and Events, and what its state tells the commands. */
#include "shared/rollout/rollout.h"

#include <coracle/timestamp.h>

#include <string.h>

#define REASON_PREFIX "Rollout"

/* Phases. */

static const char *const reasons[ROLLOUT_PHASE_COUNT] = {
    [ROLLOUT_COMPLETE] = REASON_PREFIX "Complete",
    [ROLLOUT_PROGRESSING] = REASON_PREFIX "Progressing",
    [ROLLOUT_SOAKING] = REASON_PREFIX "Soaking",
    [ROLLOUT_AWAITING_APPROVAL] = REASON_PREFIX "AwaitingApproval",
    [ROLLOUT_WAITING] = REASON_PREFIX "Waiting",
    [ROLLOUT_IS_PAUSED] = REASON_PREFIX "Paused",
    [ROLLOUT_HELD] = REASON_PREFIX "Held",
    [ROLLOUT_HALTED] = REASON_PREFIX "Halted",
    [ROLLOUT_ROLLED_BACK] = REASON_PREFIX "RolledBack",
};

const char *rollout_phase_name(enum rollout_phase phase)
{
    return reasons[phase] + strlen(REASON_PREFIX);
}

enum rollout_phase rollout_phase_of(const json_t *condition)
{
    enum rollout_phase phase = ROLLOUT_PHASE_COUNT - 1;
    while (phase != ROLLOUT_COMPLETE && !cor_is(condition, reasons[phase], "reason"))
        phase--;
    return phase;
}

static bool needs_help(enum rollout_phase phase)
{
    return phase == ROLLOUT_HELD || phase == ROLLOUT_HALTED || phase == ROLLOUT_ROLLED_BACK;
}

struct cor_kstatus rollout_kstatus(const json_t *condition)
{
    enum rollout_phase phase = rollout_phase_of(condition);
    struct cor_kstatus_cause cause = {reasons[phase], cor_get_str_or(condition, "", "message")};
    if (phase == ROLLOUT_COMPLETE)
        return (struct cor_kstatus){0};
    return needs_help(phase) ? (struct cor_kstatus){.stalled = cause}
                             : (struct cor_kstatus){.reconciling = cause};
}

/* The message. It starts with the stage, if there is one, and a colon. */

static void add_count(struct cor_buf *message, const struct rollout *rollout, size_t count)
{
    cor_buf_printf(message, "%zu %s%s", count, rollout->noun, count == 1 ? "" : "s");
}

static void explain_completion(struct cor_buf *message, const struct rollout *rollout)
{
    size_t late = 0;
    for (size_t i = 0; i < rollout->len; i++)
        late += rollout->targets[i].standing == ROLLOUT_OUTDATED;
    cor_buf_add_str(message, "the rollout is complete");
    if (late > 0) {
        cor_buf_add_str(message, "; ");
        add_count(message, rollout, late);
        cor_buf_add_str(message, " will catch up once reachable");
    }
    if (rollout->problem.code != COR_OK)
        cor_buf_printf(message, "; the next will be held, because %s", rollout->problem.message);
}

static void explain_progress(struct cor_buf *message, const struct rollout *rollout)
{
    const struct rollout_output *out = &rollout->out;
    if (rollout_mode_of(&rollout->in) == ROLLOUT_GOING_BACK) {
        cor_buf_add_str(message, "going back to the last good version");
        return;
    }

    const struct rollout_counts *stage =
        out->stage < rollout->in.policy->len ? &out->stages[out->stage] : NULL;
    if (stage && stage->healthy < stage->affected) {
        cor_buf_printf(message, "%zu of ", stage->healthy);
        add_count(message, rollout, stage->affected);
        cor_buf_add_str(message, " updated and healthy");
    } else if (rollout->in.version) {
        cor_buf_printf(message, "waiting for %ss of earlier stages", rollout->noun);
    } else {
        add_count(message, rollout, out->all.outdated + out->all.starting);
        cor_buf_add_str(message, " catching up");
    }
}

static void explain_hold(struct cor_buf *message, const struct rollout *rollout)
{
    if (rollout->in.policy)
        cor_buf_printf(message, "held, because the stage selects no %s", rollout->noun);
    else
        cor_buf_printf(message, "held, because %s", rollout->problem.message);
}

static void explain_halt(struct cor_buf *message, const struct rollout *rollout)
{
    const struct rollout_policy *policy = rollout->in.policy;
    bool is_rolled_back = rollout->out.phase == ROLLOUT_ROLLED_BACK;
    cor_buf_printf(message, "%s because of %s", is_rolled_back ? "rolled back" : "halted",
                   cor_get_str_or(rollout->out.state, "", "halted"));
    if (!is_rolled_back && rollout->in.version && policy && policy->rolls_back)
        cor_buf_add_str(message, "; no good version is on record to roll back to");
}

static void explain_phase(struct cor_buf *message, const struct rollout *rollout)
{
    const struct rollout_output *out = &rollout->out;
    switch (out->phase) {
    case ROLLOUT_COMPLETE:
        explain_completion(message, rollout);
        break;
    case ROLLOUT_PROGRESSING:
        explain_progress(message, rollout);
        break;
    case ROLLOUT_SOAKING:
        cor_buf_printf(message, "soaking until %s", cor_timestamp(out->soak_ends).text);
        break;
    case ROLLOUT_AWAITING_APPROVAL:
        cor_buf_printf(message, "waiting for the approval '%s'",
                       cor_get_str(out->state, "approval"));
        break;
    case ROLLOUT_WAITING:
        cor_buf_printf(message, "waiting for a %s that is reachable and healthy", rollout->noun);
        break;
    case ROLLOUT_IS_PAUSED:
        cor_buf_add_str(message, "the rollout is paused");
        break;
    case ROLLOUT_HELD:
        explain_hold(message, rollout);
        break;
    default:
        explain_halt(message, rollout);
    }
}

static char *message_new(const struct rollout *rollout)
{
    struct cor_buf message = {0};
    if (cor_get_str(rollout->out.state, "stage"))
        cor_buf_printf(&message, "stage '%s': ", cor_get_str(rollout->out.state, "stage"));
    explain_phase(&message, rollout);
    return cor_buf_take(&message);
}

/* What the commands show. It is stored, so that they need neither the policy nor the targets. */

static json_t *stored_stage_new(const char *name, const struct rollout_counts *counts)
{
    json_t *record = cor_object_new();
    cor_set_str(record, name, "name");
    cor_set_int(record, (int64_t)counts->affected, "targets");
    cor_set_int(record, (int64_t)counts->healthy, "healthy");
    cor_set_int(record, (int64_t)counts->slots, "changing");
    cor_set_int(record, (int64_t)counts->failed, "failed");
    cor_set_int(record, (int64_t)counts->unreachable, "unreachable");
    return record;
}

static void record_stages(const struct rollout *rollout)
{
    const struct rollout_input *in = &rollout->in;
    const struct rollout_output *out = &rollout->out;
    bool awaits_approval = out->phase == ROLLOUT_AWAITING_APPROVAL;
    cor_auto_free char *approval = awaits_approval ? rollout_approval_new(in, out->stage) : NULL;
    cor_set_str(out->state, approval, "approval");

    /*
     * Keep the counts from when the rollout halted. After a rollback, new ones would show no
     * failure.
     */
    if (cor_has(in->state, "halted") && cor_has(out->state, "stages"))
        return;
    cor_unset(out->state, "stages");
    if (!in->policy || !in->version || out->phase == ROLLOUT_COMPLETE)
        return;
    for (size_t i = 0; i < in->policy->len; i++) {
        const struct rollout_stage *stage = &in->policy->stages[i];
        if (!rollout_skips(stage, &out->stages[i]))
            cor_push(out->state, stored_stage_new(stage->name, &out->stages[i]), "stages");
    }
}

/* The condition and Events. */

/* Whether the rollout is in another phase or stage than the stored condition says. */
static bool has_moved_on(const struct rollout *rollout, const char *message)
{
    const json_t *stored = cor_condition_of(rollout->object, ROLLOUT_CONDITION);
    size_t stage_len = cor_has(rollout->out.state, "stage") ? strcspn(message, ":") : 0;
    return rollout_phase_of(stored) != rollout->out.phase ||
           strncmp(cor_get_str_or(stored, "", "message"), message, stage_len) != 0;
}

void rollout_report(struct rollout *rollout, int64_t generation, struct cor_plan *plan)
{
    enum rollout_phase phase = rollout->out.phase;
    record_stages(rollout);

    cor_auto_free char *message = message_new(rollout);
    const char *status = phase == ROLLOUT_COMPLETE ? "True" : "False";
    struct cor_condition condition = {ROLLOUT_CONDITION, status, reasons[phase], message,
                                      .observed_generation = generation};
    cor_plan_set_condition(plan, condition);
    if (needs_help(phase) || rollout->problem.code != COR_OK)
        cor_plan_warn(plan, reasons[phase], "%s", message);
    else if (has_moved_on(rollout, message))
        cor_plan_announce(plan, COR_NORMAL, reasons[phase], "%s", message);
}
