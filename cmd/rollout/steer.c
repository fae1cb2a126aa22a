/*
 * The verbs `pause`, `resume` and `approve`. Each only sets annotations, which a user could set in
 * Git too.
 */
#include "rollout/internal.h"

#include "base/text.h"

#include <coracle/timestamp.h>

#include <inttypes.h>
#include <string.h>

/*
 * A null in `annotations` removes one. The patch has the UID, so the server refuses it if the
 * object has been replaced by another of the same name.
 */
static bool annotate(const struct subject *subject, const json_t *annotations,
                     struct cor_error *err)
{
    json_auto_t *patch = cor_object_new();
    cor_set_str(patch, cor_uid(subject->object), "metadata", "uid");
    cor_set(patch, annotations, "metadata", "annotations");
    return api_patch_object(subject->api, subject->object_watch.kind, subject->object, patch, err);
}

enum cor_exit verb_pause(struct subject *subject, const struct verb_options *options)
{
    (void)options;
    if (rollout_is_paused(subject->object))
        return subject_report(subject, "is already paused");

    struct cor_error err;
    json_auto_t *annotations = cor_object_new();
    cor_set_str(annotations, "true", ROLLOUT_PAUSED);
    return annotate(subject, annotations, &err) ? subject_report(subject, "paused")
                                                : cor_complain(err.message);
}

/* The time, to the microsecond: a value that the annotation has never had. */
static char *retry_new(const struct subject *subject)
{
    int64_t now_us = cor_loop_unix_ns(subject->api->loop) / 1000;
    struct cor_timestamp second = cor_timestamp(now_us / 1000000);
    return cor_format("%.*s.%06" PRId64 "Z", (int)strcspn(second.text, "Z"), second.text,
                      now_us % 1000000);
}

enum cor_exit verb_resume(struct subject *subject, const struct verb_options *options)
{
    (void)options;
    bool is_paused = rollout_is_paused(subject->object);
    bool is_halted = rollout_is_halted(subject->object, subject->state);
    if (!is_paused && !is_halted)
        return subject_report(subject, "is neither paused nor halted");

    struct cor_error err;
    cor_auto_free char *retry = is_halted ? retry_new(subject) : NULL;
    json_auto_t *annotations = cor_object_new();
    cor_set_str(annotations, retry, ROLLOUT_RETRY);
    if (is_paused)
        cor_set_null(annotations, ROLLOUT_PAUSED);
    if (!annotate(subject, annotations, &err))
        return cor_complain(err.message);
    return subject_report(subject, "resumed%s",
                          is_halted ? ": it had halted, and starts again from the first stage"
                                    : "");
}

/*
 * The approval that a stage waits for, or NULL. Until the controller has seen the latest spec, the
 * state is about an older version, whose approval we must not give.
 */
static const char *awaited_approval(const struct subject *subject, struct cor_error *err)
{
    const json_t *object = subject->object;
    const char *approval = cor_get_str(subject->state, "approval");
    if (approval && strchr(approval, '@') && progress_is_observed(object))
        return approval;

    const char *why = "it names no RolloutPolicy";
    if (cor_annotation(object, ROLLOUT_POLICY))
        why =
            progress_of(subject->kind, object, subject->state).message ?: "the rollout is complete";
    cor_fail(err, COR_E_INVALID, "no stage of %s '%s' waits for approval: %s", subject->noun,
             subject->key.name, why);
    return NULL;
}

/* Approvals of other versions are dropped, so that the annotation does not grow for ever. */
static char *approvals_with_new(const json_t *approvals, const char *approval)
{
    struct cor_buf text = {0};
    cor_each_member (each, unused, approvals) {
        if (cor_ends_with(each, strrchr(approval, '@')))
            cor_buf_printf(&text, "%s,", each);
    }
    cor_buf_add_str(&text, approval);
    return cor_buf_take(&text);
}

enum cor_exit verb_approve(struct subject *subject, const struct verb_options *options)
{
    (void)options;
    struct cor_error err;
    const char *approval = awaited_approval(subject, &err);
    if (!approval)
        return cor_complain(err.message);

    json_auto_t *approvals = meta_items_new(cor_annotation(subject->object, ROLLOUT_APPROVED));
    if (cor_has(approvals, approval))
        return subject_report(subject, "already has the approval '%s'", approval);

    cor_auto_free char *value = approvals_with_new(approvals, approval);
    json_auto_t *annotations = cor_object_new();
    cor_set_str(annotations, value, ROLLOUT_APPROVED);
    if (!annotate(subject, annotations, &err))
        return cor_complain(err.message);
    return subject_report(subject, "approved for stage '%s' (%s)",
                          cor_get_str_or(subject->state, "", "stage"), approval);
}
