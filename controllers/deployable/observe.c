#include "deployable/observe.h"

#include "deployable/children.h"
#include "shared/hybrid/feedback.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/works.h"
#include "shared/hybrid/wrappers.h"

#include <coracle/timestamp.h>

#define UNAPPLIED "the cluster's agent has not applied this version"

/* The older kind of wrapper has the whole status, but nothing that dates it. */
static json_t *reported_new(const json_t *wrapper)
{
    const json_t *status = cor_get_object(wrapper, "status", "resourceStatus");
    json_t *object = status ? cor_copy(cor_as_object(hyb_payload_at(wrapper, 0))) : NULL;
    if (object)
        cor_set(object, status, "status");
    return object;
}

json_t *dpl_live_new(const struct dpl_pass *pass, const json_t *child, struct cor_error *err)
{
    *err = (struct cor_error){0};
    if (cor_is_kind(child, &kind_manifest_work))
        return feedback_object_new(child);
    if (cor_is_kind(child, &kind_ocm_deployable))
        return reported_new(child);
    return cor_copy(cor_view_whole(pass->view, child, err));
}

/* A target's entry changes whenever it makes progress, so the entry's time dates the wait. */
static int64_t waiting_since(const struct dpl_pass *pass, const struct dpl_target *target)
{
    const json_t *entry = cor_get(pass->hdpl, "status", HYB_TARGETS, target->key);
    int64_t since = cor_view_now(pass->view);
    if (!health_is_observed(pass->hdpl))
        return since;
    if (cor_is(entry, HYB_UNHEALTHY, "reason"))
        return 1; /* It has run out of time already. */
    if (cor_is(entry, HYB_PROGRESSING, "reason"))
        cor_timestamp_parse(cor_get_str(entry, "lastUpdateTime"), &since);
    return since;
}

static struct health live_health(const struct dpl_pass *pass, const struct dpl_target *target,
                                 const json_t *live)
{
    return health_of(live, (struct health_evidence){.now = cor_view_now(pass->view),
                                                    .waiting_since = waiting_since(pass, target)});
}

/* The message of a whole work says only that some manifest has failed. */
static const json_t *applied_condition(const json_t *work)
{
    return hyb_manifest_condition(work, hyb_payload_at(work, 0), "Applied")
               ?: cor_condition_of(work, "Applied");
}

static struct health work_delivery(const json_t *work, const json_t *live)
{
    const json_t *payload = hyb_payload_at(work, 0);
    const json_t *applied = applied_condition(work);
    const json_t *available = hyb_manifest_condition(work, payload, "Available");
    if (hyb_work_is_observed(work) && cor_is(applied, "False", "status"))
        return health_make(HEALTH_FAILED, "%s",
                           meta_get_nonempty(applied, "message") ?: "the agent cannot apply it");
    if (!hyb_work_is_observed(work) || !cor_is(applied, "True", "status"))
        return health_make(HEALTH_PROGRESSING, UNAPPLIED);
    if (cor_is(available, "False", "status"))
        return health_make(HEALTH_PROGRESSING, "it is missing from the cluster");

    /* The agent applies and reads in two loops, so its feedback may be missing or out of date. */
    bool is_unread = hyb_manifest_status(work, payload) && !available;
    if (is_unread || (health_needs_status(payload) &&
                      !meta_agree_on_annotation(live, payload, HYB_TEMPLATE_HASH)))
        return health_make(HEALTH_PROGRESSING, "the cluster's agent has not reported its status");
    return (struct health){.state = HEALTH_HEALTHY};
}

static struct health ocm_deployable_delivery(const json_t *wrapper)
{
    const json_t *status = cor_get(wrapper, "status");
    if (cor_is(status, HYB_FAILED, "phase"))
        return health_make(HEALTH_FAILED, "%s",
                           meta_get_nonempty(status, "message")
                               ?: cor_get_str_or(status, "the agent cannot apply it", "reason"));
    if (!cor_is(status, HYB_DEPLOYED, "phase"))
        return health_make(HEALTH_PROGRESSING, UNAPPLIED);
    return (struct health){.state = HEALTH_HEALTHY};
}

/* Whether the object that `child` stands for is there, in the version that was asked for. */
static struct health delivery(const json_t *child, const json_t *live)
{
    if (cor_is_kind(child, &kind_manifest_work))
        return work_delivery(child, live);
    if (cor_is_kind(child, &kind_ocm_deployable))
        return ocm_deployable_delivery(child);
    return (struct health){.state = HEALTH_HEALTHY};
}

static void note(struct dpl_placed *placed, const json_t *child, struct health health,
                 const char *reason)
{
    const json_t *object = dpl_object_of(child);
    int64_t deadline = health.deadline;
    if (dpl_is_copy(child))
        health = health_make(health.state, "dependency %s '%s': %s", cor_kind_name(object),
                             cor_name(object), health.cause);
    health.deadline = deadline;
    dpl_note(placed, health, reason);
}

bool dpl_observe(const struct dpl_pass *pass, struct dpl_placed *placed, const json_t *child,
                 const json_t *template, struct cor_error *err)
{
    json_auto_t *live = NULL;
    if (health_needs_status(template) && !(live = dpl_live_new(pass, child, err)) &&
        err->code != COR_OK)
        return false;

    struct health health = delivery(child, live);
    if (health.state != HEALTH_HEALTHY)
        note(placed, child, health, HYB_APPLY_FAILED);
    else if (live)
        note(placed, child, live_health(pass, placed->target, live), HYB_UNHEALTHY);
    return true;
}
