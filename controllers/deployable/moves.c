#include "deployable/moves.h"

#include "deployable/children.h"
#include "deployable/claims.h"
#include "deployable/cleanup.h"
#include "deployable/jobs.h"
#include "deployable/report.h"
#include "deployable/siblings.h"
#include "shared/conditions.h"

#include "hybrid/keys.h"
#include "meta/values.h"

/*
 * The children that no target wants. Those at an unhealthy target are left out: planning for it may
 * have stopped before it named all the children that it needs.
 */
static json_t *surplus_new(const struct dpl_pass *pass)
{
    json_t *surplus = cor_array_new();
    json_auto_t *namespaces = cor_sorted_keys_new(pass->children);
    cor_each (ns, namespaces) {
        if (cor_has(pass->troubled, cor_as_str(ns)))
            continue;
        cor_each (child, cor_get(pass->children, cor_as_str(ns))) {
            if (!dpl_is_wanted(pass, child) && !cor_is_deleting(child))
                cor_list_add(surplus, child);
        }
    }
    return surplus;
}

/* `until` finishes the sentence. */
static char *hold_message_new(const json_t *surplus, const char *until)
{
    auto_shortlist places = {0};
    json_auto_t *seen = cor_object_new();
    cor_each (child, surplus) {
        cor_auto_free char *place = dpl_place_new(child);
        if (meta_add_key(seen, place))
            shortlist_add(&places, place, NULL);
    }

    struct cor_buf message = {0};
    cor_buf_add_str(&message, "the old copy stays in ");
    shortlist_write(&message, &places);
    cor_buf_printf(&message, " until %s", until);
    return cor_buf_take(&message);
}

static void prune(const struct dpl_pass *pass, const json_t *surplus)
{
    dpl_draft_condition(pass, HYB_MOVING, NULL);
    cor_each (child, surplus) {
        struct cor_error err;
        if (dpl_check_job_seen(pass, child, &err))
            dpl_plan_deletion(pass, child, "no target wants it");
        else
            cor_plan_refuse(pass->plan, DPL_OTHER, &err);
    }
}

/* Returns whether the old copies must stay, and if so says what they wait for. */
static bool hold_if_early(const struct dpl_pass *pass, const struct dpl_targets *targets,
                          const json_t *surplus)
{
    const json_t *entries = cor_get(cor_plan_status(pass->plan), HYB_TARGETS);
    bool is_healthy = !cor_plan_has_steps(pass->plan) && dpl_has_arrived(entries, targets->keys);
    struct cor_error err;
    if (is_healthy && dpl_check_siblings(pass, targets, &err))
        return false;

    cor_auto_free char *message =
        hold_message_new(surplus, is_healthy ? err.message : "the new one is healthy");
    cor_plan_hold(pass->plan, "%s", message);
    dpl_draft_condition(pass, HYB_MOVING, message);
    if (is_healthy)
        dpl_draft_waiting_for_siblings(pass, message);
    return true;
}

void dpl_plan_pruning(struct dpl_pass *pass, const struct dpl_targets *targets)
{
    json_auto_t *unwanted = surplus_new(pass);
    dpl_leave_claims_behind(pass, unwanted);

    json_auto_t *surplus = surplus_new(pass);
    bool is_move = cor_len(surplus) > 0 && targets->len > 0;
    if (!is_move || !hold_if_early(pass, targets, surplus))
        prune(pass, surplus);
}
