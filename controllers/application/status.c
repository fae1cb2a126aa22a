#include "application/internal.h"
#include "shared/failure.h"

#include <string.h>

enum {
    RETRY_MS = 10000
};

/*
 * Only metadata is cached, so an object whose health can vary is read whole. That includes every
 * Service, since its metadata does not show whether it waits for a load balancer.
 */
static struct cor_health hub_object_health(const struct cor_view *view, const json_t *ref,
                                           struct cor_key key, struct cor_plan *plan)
{
    if (!health_needs_status(ref) && !cor_is_kind(ref, &cor_kind_service))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};

    struct cor_error err;
    const json_t *whole = cor_view_read(view, hyb_listed_kind_of(view, ref), key, &err);
    if (whole)
        return health_of(whole, (struct cor_health_evidence){.now = cor_view_now(view)});
    cor_plan_recheck(plan, RETRY_MS);
    return cor_health(COR_HEALTH_UNKNOWN, "cannot read it: %s", err.message);
}

static struct cor_health component_health(const struct cor_view *view, const json_t *app,
                                          const json_t *ref, struct cor_plan *plan)
{
    struct cor_key key = hyb_ref_key(ref, "");
    if (hyb_wrapper_kind_of(ref))
        return cor_health(COR_HEALTH_PROGRESSING, "it is found in '%s', but not assembled", key.ns);
    if (cor_is_kind(ref, &kind_hybrid_deployable))
        return health_of_member(cor_view_get(view, &kind_hybrid_deployable, key), hyb_rule_of(app));
    return hub_object_health(view, ref, key, plan);
}

static void report_answers(struct hyb_status status, const struct tally *answers)
{
    hyb_report_parts(status, answers, "cluster", HYB_DISCOVERY_FAILED);
    cor_auto_buf failures = {0};
    tally_write(&failures, answers, COR_HEALTH_FAILED, "cluster");
    if (failures.len > 0)
        cor_plan_warn(status.plan, HYB_DISCOVERY_FAILED, "%s", cor_buf_str(&failures));
}

void appl_record_readiness(const struct cor_view *view, const json_t *app, const json_t *components,
                           const struct tally *answers, struct cor_plan *plan)
{
    auto_tally tally = {0};
    cor_each (ref, components) {
        cor_auto(cor_view) scope = cor_view_scope_new(view);
        struct cor_health health = component_health(scope, app, ref, plan);
        tally_add(&tally, cor_get_str(ref, "name"), &health);
    }

    /* The conditions of an Application have no observedGeneration. */
    struct hyb_status status = {plan, .generation = 0};
    if (tally_state(answers) == COR_HEALTH_HEALTHY)
        hyb_report_components(status, &tally);
    else
        report_answers(status, answers);
    cor_auto_free char *ready =
        cor_format("%zu/%zu", tally.in_state[COR_HEALTH_HEALTHY].count, tally.total);
    cor_set_str(cor_plan_status(plan), ready, "componentsReady");
}

#define CONDITION_PREFIX "coracle.dev/"

static char *identity_new(const json_t *entry)
{
    return cor_format("%s/%s/%s", cor_get_str_or(entry, "", "group"),
                      cor_get_str_or(entry, "", "kind"), cor_get_str_or(entry, "", "name"));
}

/* Moves what others wrote in a like entry among the `stored` to `entry`, if there is one. */
static bool inherit(json_t *entry, json_t *stored)
{
    cor_auto_free char *identity = identity_new(entry);
    const json_t *previous = cor_at(cor_get(stored, identity), 0);
    if (!previous)
        return false;
    cor_set(entry, cor_get(previous, "link"), "link");
    cor_set(entry, cor_get(previous, "status"), "status");
    cor_remove_at(cor_edit(stored, identity), 0);
    return true;
}

void appl_record_components(const json_t *app, const json_t *components, struct cor_plan *plan)
{
    const json_t *listed = cor_get_array(app, "status", "components");

    /* Each identity has a list, since wrappers for several clusters can have the same name. */
    json_auto_t *stored = cor_object_new();
    cor_each (entry, listed) {
        cor_auto_free char *identity = identity_new(entry);
        cor_append(stored, entry, identity);
    }

    json_auto_t *entries = cor_array_new();
    bool is_same = cor_len(listed) == cor_len(components);
    cor_each (ref, components) {
        cor_auto_free char *group = hyb_group_new(ref);
        json_t *entry = cor_object_new();
        cor_set_str(entry, group, "group");
        cor_set(entry, cor_get(ref, "kind"), "kind");
        cor_set(entry, cor_get(ref, "name"), "name");
        is_same &= inherit(entry, stored);
        cor_push(entries, entry);
    }

    json_t *status = cor_plan_status(plan);
    if (!is_same)
        cor_set(status, cor_len(entries) > 0 ? entries : NULL, "components");
    cor_set_int(status, cor_generation(app), "observedGeneration");
}

static char *message_new(const struct cor_outcome *failure)
{
    return failure->purpose == APPL_FOR_CLUSTER
               ? cor_format("namespace '%s': %s", failure->group, failure->message)
               : cor_str_copy(failure->message);
}

/* The messages of all that is wrong, in a list for each reason. */
static json_t *problems_new(const struct cor_view *view, const json_t *app)
{
    json_t *problems = cor_object_new();
    if (appl_is_discovering(app) && hyb_asks_for_all_namespaces(app) &&
        !hyb_spans_namespaces(view, app))
        cor_push(problems,
                 cor_str_new("annotation '" HYB_DISCOVERY_CLUSTER_SCOPED
                             "' counts only in a trusted namespace"),
                 HYB_CLUSTER_SCOPE_IGNORED);
    if (hyb_rule_of(app) && !hyb_holds_hdpls(app) && !appl_is_discovering(app))
        cor_push(
            problems,
            cor_str_new("annotation '" HYB_PLACEMENT
                        "' places only hybrid Deployables; make them with an ApplicationAssembler"),
            HYB_PLACEMENT_IGNORED);

    cor_each_outcome (outcome, view) {
        if (outcome->result != COR_FAILED)
            continue;
        cor_auto_free char *message = message_new(outcome);
        cor_push(problems, cor_str_new(message), hyb_reason_of(outcome));
    }
    return problems;
}

static void raise_condition(const json_t *app, const char *reason, const json_t *messages,
                            struct cor_plan *plan)
{
    cor_auto_buf message = {0};
    cor_buf_add_str(&message, cor_as_str(cor_at(messages, 0)));
    if (cor_len(messages) > 1)
        cor_buf_printf(&message, " (and %zu more)", cor_len(messages) - 1);

    cor_auto_free char *type = cor_format(CONDITION_PREFIX "%s", reason);
    struct failure_warning warning = {reason, .message = cor_buf_str(&message)};
    failure_warn_if_new(plan, cor_condition_of(app, type), warning);
    cor_plan_set_condition(
        plan, (struct cor_condition){type, "True", reason, .message = warning.message});
}

/* A failure of its own outweighs whatever its components do. */
static void report_stall(const struct cor_view *view, const json_t *app, struct cor_plan *plan)
{
    cor_each_outcome (outcome, view) {
        if (outcome->result != COR_FAILED || !cor_needs_help(outcome->code))
            continue;

        /*
         * `reconcile` has drafted conditions from the components. Going from those to Stalled would
         * move their transition times in every reconcile, so start again from the stored ones.
         */
        cor_set(cor_plan_status(plan), cor_get(app, "status", "conditions"), "conditions");
        cor_auto_free char *message = message_new(outcome);
        hyb_report_cause((struct hyb_status){plan, .generation = 0}, COR_HEALTH_FAILED,
                         (struct cor_kstatus_cause){hyb_reason_of(outcome), message});
        cor_set_int(cor_plan_status(plan), cor_generation(app), "observedGeneration");
        return;
    }
}

void appl_report(const struct cor_view *view, const json_t *app, struct cor_plan *plan)
{
    if (appl_is_ours(app))
        report_stall(view, app, plan);

    json_auto_t *problems = problems_new(view, app);
    cor_each_member (reason, messages, problems)
        raise_condition(app, reason, messages, plan);

    size_t len = strlen(CONDITION_PREFIX);
    cor_each (condition, cor_get_array(app, "status", "conditions")) {
        const char *type = cor_get_str_or(condition, "", "type");
        if (strncmp(type, CONDITION_PREFIX, len) == 0 && !cor_has(problems, type + len))
            cor_plan_remove_condition(plan, type);
    }
}
