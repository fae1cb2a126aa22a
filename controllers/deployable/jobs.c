#include "deployable/internal.h"

#include <coracle/patch.h>
#include <coracle/timestamp.h>

#include <string.h>

#define TTL "ttlSecondsAfterFinished"

enum {
    HASH_DIGITS = 16,
    REREAD_MS = 30000, /* after a read of a Job has failed */
};

/* The runs. */

json_t *dpl_finished_jobs_new(const json_t *hdpl)
{
    return meta_parse_mapping_new(cor_annotation(hdpl, HYB_FINISHED_JOBS));
}

static const char *side(bool is_remote)
{
    return is_remote ? "clusters" : "hub";
}

static bool is_run_of(const json_t *run, const char *hash)
{
    return hash && strncmp(cor_get_str_or(run, "", "template"), hash, HASH_DIGITS) == 0;
}

static bool holds_job(const json_t *child)
{
    return cor_is_kind(dpl_object_of(child), &cor_kind_job) && !dpl_is_copy(child) &&
           !cor_is_kind(child, &kind_ocm_deployable);
}

/*
 * Adds the Job of `child` to `runs` if it has finished. A failed read is only tried again: planning
 * its target reports it, or dpl_check_job_seen() does before the Job is pruned.
 */
static void add_run(json_t *runs, const struct dpl_context *ctx, const json_t *child)
{
    struct cor_error err;
    json_auto_t *job = dpl_live_new(ctx, child, &err);
    if (!job && err.code != COR_OK)
        cor_plan_recheck(ctx->plan, REREAD_MS);
    const char *hash = cor_annotation(job, HYB_TEMPLATE_HASH);
    const char *where = side(hyb_wrapper_kind_of(child));
    if (!hash || !job_has_ended(job) || is_run_of(cor_get(runs, where, cor_namespace(child)), hash))
        return;

    json_t *run = cor_object_new();
    cor_put(run, cor_strn_new(hash, strnlen(hash, HASH_DIGITS)), "template");
    cor_set_str(run, cor_timestamp(cor_view_now(ctx->view)).text, "time");
    if (meta_condition_is(job, "Failed", "True"))
        cor_set_str(run, cor_health_of(job, (struct cor_health_evidence){0}).cause, "failure");
    cor_put(runs, run, where, cor_namespace(child));
}

/* A cluster may report the run only of a Job that it was sent. */
static bool may_have_run(const struct dpl_context *ctx, const json_t *child)
{
    return holds_job(child) &&
           (!hyb_wrapper_kind_of(child) || hyb_has_template_of_kind(ctx->hdpl, &cor_kind_job)) &&
           dpl_was_sent(ctx, child);
}

bool dpl_plan_job_records(const struct dpl_context *ctx)
{
    json_auto_t *runs = cor_copy(ctx->finished);
    cor_each_member (ns, children, ctx->children) {
        cor_each (child, children) {
            if (may_have_run(ctx, child)) {
                add_run(runs, ctx, child);
                break; /* Only the oldest is the main one. */
            }
        }
    }
    if (cor_equal(runs, ctx->finished))
        return false;

    json_auto_t *want = cor_copy(ctx->hdpl);
    set_json_annotation(want, HYB_FINISHED_JOBS, runs);
    return cor_plan_update(ctx->plan, ctx->hdpl, want, "a Job has finished");
}

bool dpl_check_job_seen(const struct dpl_context *ctx, const json_t *child, struct cor_error *err)
{
    return !cor_is_kind(child, &cor_kind_job) || cor_view_whole(ctx->view, child, err);
}

/* One target. */

/* Seconds until the Job of `run` is to go; INT64_MAX for never. */
static int64_t time_to_live(const struct dpl_context *ctx, const json_t *template,
                            const json_t *run)
{
    int64_t finished;
    int64_t ttl = cor_get_int(template, -1, "spec", TTL);
    if (ttl < 0 || ttl > INT32_MAX || !cor_timestamp_parse(cor_get_str(run, "time"), &finished))
        return INT64_MAX;
    return finished + ttl - cor_view_now(ctx->view);
}

static void keep_finished(struct dpl_context *ctx, const struct dpl_instance *instance,
                          const json_t *run)
{
    const json_t *child = instance->child;
    int64_t left_s = time_to_live(ctx, instance->template, run);
    if (left_s <= 0) {
        cor_plan_delete(ctx->plan, child, COR_BACKGROUND, "its time to live is over");
        return;
    }
    if (left_s != INT64_MAX)
        cor_plan_recheck(ctx->plan, (uint64_t)left_s * 1000);

    /* Make the work read-only. Otherwise, if somebody deleted the Job, the agent would rerun it. */
    if (hyb_wrapper_kind_of(child)) {
        json_auto_t *want = cor_copy(child);
        dpl_make_read_only(ctx->view, want);
        cor_plan_update(ctx->plan, child, want, "its Job has finished");
    }
}

/*
 * Whether the Job cannot be changed to match `template`. In a cluster, the agent tries, and reports
 * the refusal. On the hub we work it out: a change to the pod template would be refused.
 */
static bool refuses_change(const json_t *child, const json_t *job, const json_t *template)
{
    if (hyb_wrapper_kind_of(child))
        return dpl_work_is_observed(child) && meta_condition_is(child, "Applied", "False");

    struct cor_error ignored;
    json_auto_t *change = cor_object_new();
    cor_set(change, cor_get(template, "spec", "template"), "spec", "template");
    json_auto_t *changed = cor_strategic_patched_new(job, change, &ignored);
    return changed && !cor_equal(changed, job);
}

/*
 * Whether an unfinished Job must be replaced. One that has a ready pod is left to finish. One that
 * has none, and cannot take the new template, might never finish.
 */
static bool is_stuck_on_old_template(const struct dpl_context *ctx,
                                     const struct dpl_instance *instance, const char *hash)
{
    struct cor_error ignored;
    json_auto_t *job = dpl_live_new(ctx, instance->child, &ignored);
    return job && !cor_str_equal(cor_annotation(job, HYB_TEMPLATE_HASH), hash) &&
           cor_get_int(job, 0, "status", "ready") == 0 &&
           refuses_change(instance->child, job, instance->template);
}

bool dpl_plan_job(struct dpl_context *ctx, struct dpl_instance *instance, const char *ns,
                  const char *hash)
{
    if (!cor_is_kind(instance->template, &cor_kind_job))
        return false;

    const json_t *child = instance->child;
    const json_t *run = cor_get(ctx->finished, side(instance->target->is_remote), ns);
    const char *made_from = child ? cor_annotation(child, HYB_TEMPLATE_HASH) : hash;
    if (!made_from)
        return false; /* It has only just been taken over. */

    if (cor_str_equal(made_from, hash)) {
        if (!is_run_of(run, hash))
            return false;
        if (cor_has(run, "failure"))
            dpl_add_health(instance,
                           cor_health(COR_HEALTH_FAILED, "%s", cor_get_str_or(run, "", "failure")),
                           HYB_UNHEALTHY);
        if (child)
            keep_finished(ctx, instance, run);
        return true;
    }

    /* A Job's pod template cannot be changed, so a new template takes a new Job. */
    if (!is_run_of(run, made_from) && !is_stuck_on_old_template(ctx, instance, hash))
        return false;
    cor_plan_delete(ctx->plan, child, COR_BACKGROUND, "its template has changed");
    dpl_add_progress(instance, "the earlier Job is being deleted");
    return true;
}

bool dpl_has_run(const struct dpl_context *ctx, const struct dpl_target *target, const char *ns,
                 const char *hash)
{
    return is_run_of(cor_get(ctx->finished, side(target->is_remote), ns), hash);
}

void dpl_remove_ttl(json_t *object)
{
    if (cor_is_kind(object, &cor_kind_job) && cor_has(object, "spec", TTL))
        cor_unset(object, "spec", TTL);
}

void dpl_record_job_template(json_t *work)
{
    const json_t *payload = hyb_payload_at(work, 0);
    if (!cor_is_kind(payload, &cor_kind_job)) {
        cor_set_annotation(work, HYB_TEMPLATE_HASH, NULL);
        return;
    }

    /*
     * The cluster's Job may have the hash of another template, and we then delete the work to
     * replace that Job. This helps only if the work owns the Job. Otherwise the Job would stay, the
     * new work would find it again, and we would replace works without end.
     */
    json_auto_t *job = dpl_feedback_object_new(work);
    const char *seen = cor_annotation(job, HYB_TEMPLATE_HASH);
    const char *sent = cor_annotation(payload, HYB_TEMPLATE_HASH);
    if (seen && (cor_str_equal(seen, sent) || dpl_feedback_shows_work_as_owner(work)))
        cor_set_annotation(work, HYB_TEMPLATE_HASH, seen);
    else if (!cor_annotation(work, HYB_TEMPLATE_HASH))
        cor_set_annotation(work, HYB_TEMPLATE_HASH, sent);
}
