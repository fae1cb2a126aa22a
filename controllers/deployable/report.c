#include "deployable/report.h"

#include "deployable/outputs.h"

#include "hybrid/kinds.h"
#include "hybrid/reasons.h"
#include "meta/values.h"

#include <coracle/timestamp.h>

#define ENTRIES "perDeployerStatus"

static void set_phase(json_t *entry, const char *phase, const char *reason, const char *message)
{
    cor_set_str(entry, phase, "phase");
    cor_set_str(entry, cor_nonempty(reason), "reason");
    cor_set_str(entry, cor_nonempty(message), "message");
}

/* The draft. */

static void describe_manifest_work(json_t *entry, const json_t *work)
{
    const json_t *applied = cor_condition_of(work, "Applied");
    if (cor_is(applied, "False", "status"))
        set_phase(entry, "Failed", cor_get_str(applied, "reason"), cor_get_str(applied, "message"));
    else
        set_phase(entry, cor_is(applied, "True", "status") ? "Deployed" : "Propagated", "", "");
}

static void describe_ocm_deployable(json_t *entry, const json_t *status)
{
    set_phase(entry, cor_get_nonempty(status, "phase") ?: "Propagated",
              cor_get_str(status, "reason"), cor_get_str(status, "message"));
    cor_set(entry, cor_get_object(status, "resourceStatus"), "resourceStatus");
}

static json_t *entry_make(const struct dpl_pass *pass, const struct dpl_target *target)
{
    json_t *entry = cor_edit_object(cor_plan_status(pass->plan), ENTRIES, target->key);
    cor_put(entry, dpl_outputs_new(pass, target), "outputs");
    return entry;
}

void dpl_draft_begin(const struct dpl_pass *pass)
{
    cor_unset(cor_plan_status(pass->plan), ENTRIES);
}

void dpl_draft_skipped(const struct dpl_pass *pass, const struct dpl_target *target)
{
    cor_auto_free char *message = cor_format("there is no template of type '%s'", target->type);
    set_phase(entry_make(pass, target), "", HYB_NO_TEMPLATE, message);
}

bool dpl_draft_entry(const struct dpl_pass *pass, const struct dpl_target *target,
                     const json_t *child)
{
    json_t *entry = entry_make(pass, target);
    if (!child || cor_is_deleting(child))
        set_phase(entry, "", "", "");
    else if (cor_is_kind(child, &cor_kind_manifest_work))
        describe_manifest_work(entry, child);
    else if (cor_is_kind(child, &cor_kind_ocm_deployable))
        describe_ocm_deployable(entry, cor_get(child, "status"));
    else
        set_phase(entry, "Deployed", "", "");
    return !cor_is(entry, "Failed", "phase");
}

/* The report. */

static void fail_entry(struct cor_plan *plan, const json_t *hdpl, const struct cor_outcome *failure)
{
    const char *reason = hyb_reason_of(failure);
    json_t *entry = cor_edit_object(cor_plan_status(plan), ENTRIES, failure->group);
    set_phase(entry, "Failed", reason, failure->message);

    const json_t *stored = cor_get(hdpl, "status", ENTRIES, failure->group);
    if (!cor_is(stored, reason, "reason") || !cor_is(stored, failure->message, "message"))
        cor_plan_announce(plan, COR_WARNING, reason, "%s: %s", failure->group, failure->message);
}

static void stamp(json_t *entry, const json_t *stored, int64_t now)
{
    cor_set(entry, cor_get(stored, "lastUpdateTime"), "lastUpdateTime");
    if (!cor_equal(entry, stored))
        cor_set_str(entry, cor_timestamp(now).text, "lastUpdateTime");
}

void dpl_report(const struct cor_view *view, const json_t *hdpl, struct cor_plan *plan)
{
    json_auto_t *failed = cor_object_new();
    cor_each_outcome (outcome, view) {
        if (outcome->result != COR_FAILED || !cor_add_key(failed, outcome->group))
            continue;
        if (outcome->purpose == DPL_TARGET)
            fail_entry(plan, hdpl, outcome);
        else
            cor_plan_warn(plan, hyb_reason_of(outcome), "%s", outcome->message);
    }

    json_t *entries = cor_edit(cor_plan_status(plan), ENTRIES);
    cor_each_member (key, entry, entries) {
        if (cor_as_object(entry))
            stamp(cor_edit(entries, key), cor_get(hdpl, "status", ENTRIES, key),
                  cor_view_now(view));
    }
}
