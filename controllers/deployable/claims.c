#include "deployable/claims.h"

#include "deployable/children.h"
#include "deployable/report.h"
#include "shared/hybrid/status.h"

#include "hybrid/keys.h"
#include "shared/hybrid/storage.h"
#include "shared/hybrid/templates.h"
#include "shared/hybrid/wrappers.h"

enum {
    STATUS_STORED_MS = 1000
};

static bool is_bound(const json_t *claim)
{
    return cor_has(claim, "spec", "volumeName") || cor_is(claim, "Bound", "status", "phase");
}

/* A claim in a cluster may have been bound since its agent last spoke, so each counts as bound. */
static enum hyb_storage storage_in_cluster(const json_t *wrapper)
{
    const json_t *payload = hyb_payload_at(wrapper, 0);
    bool is_stub = cor_annotation(wrapper, HYB_DISCOVERY) && hyb_is_bare(payload);
    return is_stub ? HYB_NO_CLAIMS : hyb_storage_of(payload);
}

/* A claim that is bound after this read has a new resource version, and so escapes the delete. */
static enum hyb_storage storage_on_hub(struct dpl_pass *pass, const json_t *child)
{
    if (!hyb_may_have_claims(child))
        return HYB_NO_CLAIMS;

    struct cor_error err;
    const json_t *whole = cor_view_whole(pass->view, child, &err);
    if (!whole) {
        dpl_want(pass, child);
        cor_plan_group(pass->plan, cor_uid(child), DPL_OTHER);
        cor_plan_fail(pass->plan, &err);
        return HYB_NO_CLAIMS;
    }
    enum hyb_storage storage = hyb_storage_of(whole);
    return storage == HYB_IS_CLAIM && !is_bound(whole) ? HYB_NO_CLAIMS : storage;
}

static char *subject_new(const json_t *child, enum hyb_storage storage)
{
    const json_t *object = dpl_object_of(child);
    cor_auto_free char *place = dpl_place_new(child);
    if (storage == HYB_IS_CLAIM)
        return cor_format("claim '%s' in %s", cor_name(object), place);
    return cor_format("the claims %sof %s '%s' in %s",
                      storage == HYB_TAKES_CLAIMS ? "and the pods " : "", cor_kind_name(object),
                      cor_name(object), place);
}

/*
 * Whether ClaimLeftBehind is stored for the present spec. Once a workload is deleted we no longer
 * see its claims, so that condition is kept until the next edit.
 */
static bool has_been_said(const json_t *hdpl)
{
    const json_t *said = cor_condition_of(hdpl, HYB_CLAIM_LEFT_BEHIND);
    return cor_get_int(said, -1, "observedGeneration") == cor_generation(hdpl);
}

static bool leaves_claims(const json_t *hdpl)
{
    cor_each (entry, cor_get(hdpl, "spec", "hybridtemplates")) {
        if (hyb_storage_of(cor_get(entry, "template")) == HYB_LEAVES_CLAIMS)
            return true;
    }
    return false;
}

static void keep(struct dpl_pass *pass, const json_t *child, enum hyb_storage storage)
{
    if (storage != HYB_LEAVES_CLAIMS) {
        dpl_want(pass, child);
    } else if (hybrid_keeps_conditions(pass->view, pass->hdpl) && !has_been_said(pass->hdpl)) {
        dpl_want(pass, child); /* only until the status has been stored */
        cor_plan_recheck(pass->plan, STATUS_STORED_MS);
    }
}

void dpl_leave_claims_behind(struct dpl_pass *pass, const json_t *surplus)
{
    auto_shortlist left = {0};
    cor_each (child, surplus) {
        enum hyb_storage storage =
            hyb_wrapper_kind_of(child) ? storage_in_cluster(child) : storage_on_hub(pass, child);
        if (storage == HYB_NO_CLAIMS)
            continue;
        keep(pass, child, storage);
        cor_auto_free char *subject = subject_new(child, storage);
        shortlist_add(&left, subject, NULL);
    }

    if (left.count == 0) {
        if (!leaves_claims(pass->hdpl) || !has_been_said(pass->hdpl))
            dpl_draft_condition(pass, HYB_CLAIM_LEFT_BEHIND, NULL);
        return;
    }
    cor_auto_buf message = {0};
    cor_buf_add_str(&message, "Coracle moves no data, and leaves behind ");
    shortlist_write(&message, &left);
    dpl_draft_condition(pass, HYB_CLAIM_LEFT_BEHIND, cor_buf_str(&message));
    cor_plan_warn(pass->plan, HYB_CLAIM_LEFT_BEHIND, "%s", cor_buf_str(&message));
}
