#include "deployable/claims.h"

#include "deployable/children.h"
#include "deployable/report.h"
#include "shared/hybrid_status.h"

#include "apps/apps.h"
#include "core/core.h"
#include "hybrid/keys.h"
#include "hybrid/templates.h"
#include "hybrid/wrappers.h"

enum {
    STATUS_STORED_MS = 1000
};

enum storage {
    NO_DATA,
    CLAIM,         /* the child is one, and is kept */
    CLAIMS_OF_SET, /* a StatefulSet has made some, which outlive it */
    CLAIMS_IN_SET, /* they would be deleted with it, so it is kept */
};

/* A claim in a cluster may have been bound since its agent last spoke, so each counts as bound. */
static enum storage storage_of(const json_t *object, bool is_remote)
{
    if (cor_is_kind(object, &cor_kind_persistent_volume_claim)) {
        bool is_bound =
            cor_has(object, "spec", "volumeName") || cor_is(object, "Bound", "status", "phase");
        return is_remote || is_bound ? CLAIM : NO_DATA;
    }
    if (cor_len(cor_get(object, "spec", "volumeClaimTemplates")) == 0)
        return NO_DATA;
    return cor_is(object, "Delete", "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
               ? CLAIMS_IN_SET
               : CLAIMS_OF_SET;
}

/* A claim that is bound after this read has a new resource version, and so escapes the delete. */
static enum storage inspect(struct dpl_pass *pass, const json_t *child)
{
    const json_t *object = dpl_object_of(child);
    if (!cor_is_kind(object, &cor_kind_persistent_volume_claim) &&
        !cor_is_kind(object, &cor_kind_stateful_set))
        return NO_DATA;
    if (hyb_wrapper_kind_of(child))
        return cor_annotation(child, HYB_DISCOVERY) && hyb_is_bare(object)
                   ? NO_DATA
                   : storage_of(object, true);

    struct cor_error err;
    const json_t *whole = cor_view_whole(pass->view, child, &err);
    if (whole)
        return storage_of(whole, false);
    dpl_want(pass, child);
    cor_plan_group(pass->plan, cor_uid(child), DPL_OTHER);
    cor_plan_fail(pass->plan, &err);
    return NO_DATA;
}

static char *subject_new(const json_t *child, enum storage storage)
{
    static const char *const prefixes[] = {
        [CLAIM] = "claim",
        [CLAIMS_OF_SET] = "the claims of StatefulSet",
        [CLAIMS_IN_SET] = "the claims and the pods of StatefulSet",
    };
    cor_auto_free char *place = dpl_place_new(child);
    return cor_format("%s '%s' in %s", prefixes[storage], cor_name(dpl_object_of(child)), place);
}

/* Once a StatefulSet has gone we no longer see its claims, so what was said stands until an edit.
 */
static bool has_been_said(const json_t *hdpl)
{
    const json_t *said = cor_condition_of(hdpl, HYB_CLAIM_LEFT_BEHIND);
    return cor_get_int(said, -1, "observedGeneration") == cor_generation(hdpl);
}

static bool is_about_claims_of_set(const json_t *hdpl)
{
    cor_each (entry, cor_get(hdpl, "spec", "hybridtemplates")) {
        if (storage_of(cor_get(entry, "template"), false) == CLAIMS_OF_SET)
            return true;
    }
    return false;
}

static void keep(struct dpl_pass *pass, const json_t *child, enum storage storage)
{
    if (storage != CLAIMS_OF_SET) {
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
        enum storage storage = inspect(pass, child);
        if (storage == NO_DATA)
            continue;
        keep(pass, child, storage);
        cor_auto_free char *subject = subject_new(child, storage);
        shortlist_add(&left, subject, NULL);
    }

    if (left.count == 0) {
        if (!is_about_claims_of_set(pass->hdpl) || !has_been_said(pass->hdpl))
            dpl_draft_condition(pass, HYB_CLAIM_LEFT_BEHIND, NULL);
        return;
    }
    cor_auto_buf message = {0};
    cor_buf_add_str(&message, "Coracle moves no data, and leaves behind ");
    shortlist_write(&message, &left);
    dpl_draft_condition(pass, HYB_CLAIM_LEFT_BEHIND, cor_buf_str(&message));
    cor_plan_warn(pass->plan, HYB_CLAIM_LEFT_BEHIND, "%s", cor_buf_str(&message));
}
