#include "assembler/internal.h"
#include "shared/failure.h"

#include <coracle/timestamp.h>

#define MEMBERS "hybridDeployables"

void asm_status_begin(const struct asm_context *ctx)
{
    json_t *status = cor_plan_status(ctx->plan);
    cor_set_str(status, ctx->is_waiting ? "" : ASM_COMPLETED, "phase");
    cor_each_member (name, unused, ctx->hdpls) {
        json_t *ref = cor_object_new();
        cor_set_str(ref, name, "name");
        cor_push(status, ref, MEMBERS);
    }
}

/*
 * The status lists the stored members and then those of this reconcile. Keeps each that has the
 * Application's label, once and in order.
 */
static void list_members(const struct cor_view *view, const json_t *application, json_t *status)
{
    json_auto_t *names = cor_object_new();
    cor_each (ref, cor_get(status, MEMBERS))
        meta_add_key(names, cor_get_str_or(ref, "", "name"));

    cor_unset(status, MEMBERS);
    json_auto_t *in_order = cor_sorted_keys_new(names);
    cor_each (name, in_order) {
        struct cor_key key = {cor_namespace(application), cor_as_str(name)};
        const json_t *hdpl = hyb_get(view, &kind_hybrid_deployable, key);
        if (asm_is_member(hdpl, application))
            cor_push(status, hyb_ref_new(hdpl), MEMBERS);
    }
}

static void set_failure(json_t *status, const struct cor_outcome *failure)
{
    /* Our own failures name their component already. That of a write is in its group's name. */
    const char *subject = failure->kind ? failure->group : "";
    cor_auto_free char *message =
        cor_format("%s%s%s", subject, *subject ? ": " : "", failure->message);
    cor_set_str(status, ASM_FAILED, "phase");
    cor_set_str(status, hyb_reason_of(failure), "reason");
    cor_set_str(status, message, "message");
}

/* Returns the first failure, or NULL. */
static const struct cor_outcome *set_phase(const struct cor_view *view, json_t *status)
{
    cor_unset(status, "reason");
    cor_unset(status, "message");
    cor_each_outcome (outcome, view) {
        if (outcome->result == COR_FAILED) {
            set_failure(status, outcome);
            return outcome;
        }
        if (outcome->result == COR_SKIPPED)
            cor_set_str(status, "", "phase");
    }
    return NULL;
}

/* `Completed` says only that all is assembled. These go on to say whether it runs. */
static void report_conditions(const struct cor_view *view, const json_t *assembler,
                              const struct cor_outcome *failure, struct cor_plan *plan)
{
    struct hyb_status conditions = {plan, cor_generation(assembler)};
    json_t *status = cor_plan_status(plan);
    cor_set_int(status, conditions.generation, "observedGeneration");

    auto_tally components = {0};
    cor_each (ref, cor_get(status, MEMBERS)) {
        struct cor_key key = hyb_ref_key(ref, cor_namespace(assembler));
        struct cor_health health =
            health_of_deployable(hyb_get(view, &kind_hybrid_deployable, key));
        tally_add(&components, key.name, &health);
    }

    struct cor_kstatus_cause cause = {cor_get_str(status, "reason"),
                                      cor_get_str(status, "message")};
    if (failure)
        hyb_report_failure(conditions, failure->code, cause);
    else if (!cor_is(status, ASM_COMPLETED, "phase") &&
             tally_state(&components) == COR_HEALTH_HEALTHY)
        hyb_report_cause(conditions, COR_HEALTH_PROGRESSING,
                         (struct cor_kstatus_cause){HYB_PROGRESSING, "it is being assembled"});
    else
        hyb_report_components(conditions, &components);
}

static bool agree_on(const json_t *a, const json_t *b, const char *field)
{
    return cor_str_equal(cor_get_str(a, field), cor_get_str(b, field));
}

/* Whether the outcome or the members differ from those in the stored status. */
static bool has_changed(const json_t *status, const json_t *stored)
{
    bool has_members = cor_len(cor_get(status, MEMBERS)) || cor_len(cor_get(stored, MEMBERS));
    return !agree_on(status, stored, "phase") || !agree_on(status, stored, "reason") ||
           !agree_on(status, stored, "message") ||
           (has_members && !cor_equal(cor_get(status, MEMBERS), cor_get(stored, MEMBERS)));
}

void asm_report(const struct cor_view *view, const json_t *assembler, struct cor_plan *plan)
{
    const json_t *before = cor_get(assembler, "status");
    const json_t *application = hyb_get(view, &kind_application, cor_key_of(assembler));
    json_t *status = cor_plan_status(plan);
    if (application && hyb_is_served(view, &kind_hybrid_deployable))
        list_members(view, application, status);
    const struct cor_outcome *failure = set_phase(view, status);
    if (hyb_keeps_conditions(view, assembler))
        report_conditions(view, assembler, failure, plan);

    if (has_changed(status, before))
        cor_set_str(status, cor_timestamp(cor_view_now(view)).text, "lastUpdateTime");
    if (failure)
        failure_warn_if_new(plan, before,
                            (struct failure_warning){hyb_reason_of(failure),
                                                     .message = cor_get_str(status, "message")});
}
