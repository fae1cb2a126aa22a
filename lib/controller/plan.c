/* The writes and Events of a plan. Its status is in status.c, its children in children.c. */
#include "controller/plan.h"

#include "base/text.h"
#include "controller/admitted.h"
#include "controller/view.h"
#include "object/diff.h"
#include "object/object.h"

#include <coracle/patch.h>

#include <stdlib.h>
#include <string.h>

struct cor_plan *cor_plan_new(const struct cor_view *view, const struct cor_source *primary_source,
                              const json_t *primary)
{
    struct cor_plan *plan = cor_alloc(sizeof *plan);
    plan->view = view;
    plan->primary_source = primary_source;
    plan->primary = json_incref((json_t *)primary);
    cor_plan_group(plan, "", 0);
    return plan;
}

static void drop_steps(struct cor_plan *plan)
{
    cor_vec_each (struct cor_step, step, &plan->steps)
        cor_step_free(step);
    cor_vec_each (struct cor_group, group, &plan->groups)
        free(group);
    cor_vec_release(&plan->steps);
    cor_vec_release(&plan->groups);
    cor_map_release(&plan->groups_by_name);
}

static void drop_events(struct cor_vec *events)
{
    cor_vec_each (struct cor_event, event, events)
        cor_event_free(event);
    cor_vec_release(events);
}

void cor_plan_silence(struct cor_plan *plan)
{
    drop_events(&plan->events);
    drop_events(&plan->announcements);
    drop_events(&plan->warnings);
}

void cor_plan_free(struct cor_plan *plan)
{
    if (!plan)
        return;
    drop_steps(plan);
    cor_plan_silence(plan);
    json_decref(plan->primary);
    json_decref(plan->children);
    json_decref(plan->holds);
    json_decref(plan->status);
    json_decref(plan->reported_in);
    free(plan);
}

void cor_plan_abandon(struct cor_plan *plan, const struct cor_error *err)
{
    drop_steps(plan);
    plan->is_again = plan->removes_finalizer = false;
    if (plan->reported_in)
        json_decref(cor_take(&plan->status));
    json_decref(cor_take(&plan->reported_in));
    cor_plan_refuse(plan, 0, err);
}

void cor_plan_group(struct cor_plan *plan, const char *name, int purpose)
{
    plan->purpose = purpose;
    plan->group = cor_map_get(&plan->groups_by_name, name);
    if (plan->group)
        return;

    plan->group = cor_map_add(&plan->groups_by_name, name, struct cor_group, name);
    plan->group->follows_barrier = plan->has_barrier;
    plan->has_barrier = false;
    cor_vec_push(&plan->groups, plan->group);
}

void cor_plan_barrier(struct cor_plan *plan)
{
    plan->has_barrier = true;
}

struct cor_step *cor_plan_add_step(struct cor_plan *plan, struct cor_step *step)
{
    if (plan->is_reporting)
        cor_view_fault(plan->view, "a report cannot add writes");

    struct cor_group *group = plan->group;
    step->outcome.group = group->name;
    step->outcome.purpose = plan->purpose;
    *(group->last ? &group->last->next : &group->first) = step;
    group->last = step;
    cor_vec_push(&plan->steps, step);
    return step;
}

/* The failure takes effect in its turn, after the writes before it in the group. */
void cor_plan_fail(struct cor_plan *plan, const struct cor_error *err)
{
    err = err ?: &(const struct cor_error){0};
    if (err->code == COR_OK)
        cor_view_fault(plan->view, "the reconciler failed without setting an error");
    struct cor_step *step =
        cor_plan_add_step(plan, cor_step_new(COR_VERB_FAIL, NULL, NULL, NULL, NULL));
    cor_step_fail(step, err, true);
    step->outcome.reason = err->reason;
}

void cor_plan_refuse(struct cor_plan *plan, int purpose, const struct cor_error *err)
{
    cor_plan_group(plan, "", purpose);
    cor_plan_fail(plan, err);
}

static void add_generated(struct cor_plan *plan, const struct cor_source *source,
                          const json_t *want, const char *prefix, const char *why)
{
    cor_auto_free char *name =
        cor_format("%.*s%0*d", (int)cor_utf8_prefix(prefix, COR_NAME_PREFIX_LIMIT), prefix,
                   COR_NAME_SUFFIX_LEN, 0);
    json_auto_t *named = cor_copy(want);
    cor_set_str(named, name, "metadata", "name");

    struct cor_step *step =
        cor_plan_add_step(plan, cor_step_new(COR_VERB_CREATE, source, named, named, why));
    struct cor_span body = {step->body, step->body_len};
    struct cor_span quoted = cor_span_get(cor_span_get(body, "metadata"), "name");
    step->suffix = (char *)quoted.data + quoted.len - 1 - COR_NAME_SUFFIX_LEN;
}

static void add_named(struct cor_plan *plan, const struct cor_source *source, const json_t *want,
                      const char *why)
{
    struct cor_step *step =
        cor_plan_add_step(plan, cor_step_new(COR_VERB_CREATE, source, want, want, why));

    /* The single fields are needed only by a follow-up reconcile, and hashing them costs time. */
    step->intent =
        plan->has_no_follow_up ? cor_intent_of_text(step->body) : cor_intent_of_change(NULL, want);
}

void cor_plan_create(struct cor_plan *plan, const json_t *want, const char *why)
{
    const struct cor_source *source = cor_view_source_of(plan->view, want, COR_CREATE);
    const char *prefix = cor_get_str(want, "metadata", "generateName");
    if (!source)
        return;

    if (*cor_uid(want) || *cor_resource_version(want))
        cor_view_fault(plan->view, "%s '%s' is a stored object, perhaps pruned, not a new one",
                       cor_kind_name(want), cor_name(want));
    else if (prefix && !*cor_name(want))
        add_generated(plan, source, want, prefix, why);
    else
        add_named(plan, source, want, why);
}

static void explain_unreadable(const json_t *object, struct cor_error *err)
{
    cor_fail(err, COR_E_INVALID, "%s '%s' holds JSON that cannot be read, and is left alone: %s",
             cor_kind_name(object), cor_name(object),
             cor_get_str_or(object, "", "metadata", COR_UNREADABLE_MARK));
}

/* Returns the step, or NULL if the change cannot be made. */
static struct cor_step *add_change(struct cor_plan *plan, enum cor_verb verb,
                                   const struct cor_source *source, const json_t *have,
                                   const json_t *body, const char *why)
{
    struct cor_error err;
    if (cor_is_unreadable(have)) {
        explain_unreadable(have, &err);
        cor_plan_fail(plan, &err);
    } else if (!*cor_uid(have) || !*cor_resource_version(have)) {
        cor_view_fault(plan->view, "%s '%s' is not from the view", cor_kind_name(have),
                       cor_name(have));
    } else {
        return cor_plan_add_step(plan, cor_step_new(verb, source, have, body, why));
    }
    return NULL;
}

static struct cor_step *add_patch(struct cor_plan *plan, const struct cor_source *source,
                                  const json_t *have, json_t *patch, const char *why)
{
    cor_set_preconditions(patch, have, cor_resource_version(have));
    return add_change(plan, COR_VERB_UPDATE, source, have, patch, why);
}

void cor_plan_add_dry_run(struct cor_plan *plan, const json_t *have, const json_t *want)
{
    const struct cor_source *source = cor_view_source_of(plan->view, have, COR_UPDATE);
    json_auto_t *patch = cor_merge_diff_new(have, want);
    if (!source || !patch)
        return;
    cor_set_preconditions(patch, have, cor_resource_version(have));
    add_change(plan, COR_VERB_DRY_RUN, source, have, patch, NULL);
}

static void add_record(struct cor_plan *plan, const struct cor_source *source, const json_t *have,
                       json_t *patch)
{
    json_auto_t *change = cor_copy(patch);
    struct cor_step *step =
        add_patch(plan, source, have, patch, "noting what admission made of the last write");
    if (!step)
        return;
    step->is_record = true;
    step->intent = cor_intent_of_change(NULL, change);
    step->fields = cor_diff_names_new(NULL, change, "");
}

/*
 * The status describes what is stored. Without this Event, a user whose edit admission has undone
 * would see no sign of that.
 */
static void tell_of_altered_write(struct cor_plan *plan, const json_t *have, const json_t *want)
{
    if (!plan->primary || cor_equal(have, want))
        return;
    cor_auto_free char *fields = cor_diff_names_new(have, want, "");
    cor_plan_event(plan, plan->primary, COR_NORMAL, "WriteAltered",
                   "admission has altered %s of %s '%s'; accepting that", fields,
                   cor_kind_name(have), cor_name(have));
}

bool cor_plan_accepts(struct cor_plan *plan, const json_t *have, const json_t *want,
                      bool is_complete)
{
    if (!cor_may_be_admitted(plan->last_writes, have, want))
        return false;
    const struct cor_source *source = cor_view_source_of(plan->view, have, COR_UPDATE);
    json_auto_t *patch = NULL;
    if (!source || !cor_is_admitted(plan->last_writes, source, have, want, is_complete, &patch))
        return false;
    if (!patch)
        return true;
    add_record(plan, source, have, patch);

    /* An ensured child has had its Warning already: see cor_plan_warn_of_dropped_fields(). */
    if (!is_complete || !cor_last_write_had_unknown_fields(plan->last_writes, have))
        tell_of_altered_write(plan, have, want);
    return true;
}

bool cor_plan_update(struct cor_plan *plan, const json_t *have, const json_t *want, const char *why)
{
    size_t steps = plan->steps.len;
    if (cor_plan_accepts(plan, have, want, false))
        return plan->steps.len > steps;

    json_auto_t *patch = cor_merge_diff_new(have, want);
    const struct cor_source *source =
        patch ? cor_view_source_of(plan->view, have, COR_UPDATE) : NULL;
    if (!source)
        return patch != NULL;

    if (!cor_view_is_whole(plan->view, source, have) &&
        !cor_fields_cover(cor_source_listed_fields(source), patch))
        cor_view_fault(plan->view, "a change to %s '%s' reaches fields that are not kept whole",
                       cor_kind_name(have), cor_name(have));
    struct cor_step *step = add_patch(plan, source, have, patch, why);
    if (step)
        step->intent = cor_intent_of_change(have, want);
    if (step && plan->is_in_fight)
        step->fields = cor_diff_names_new(have, want, "");
    return true;
}

/*
 * An apply has no precondition for "it does not exist". But the server ignores the resource version
 * when it creates, and otherwise answers with a conflict unless the object has it, which none does.
 */
#define ABSENT_VERSION "1"

void cor_plan_apply(struct cor_plan *plan, const json_t *have, const json_t *want,
                    struct cor_apply_options options, const char *why)
{
    const struct cor_source *source =
        cor_view_source_of(plan->view, have ?: want, COR_CREATE | COR_UPDATE);
    if (!source)
        return;

    json_auto_t *body = cor_copy(want);
    cor_set_str(body, have ? cor_uid(have) : NULL, "metadata", "uid");
    cor_set_str(body, have ? cor_resource_version(have) : ABSENT_VERSION, "metadata",
                "resourceVersion");
    struct cor_step *step =
        have ? add_change(plan, COR_VERB_UPDATE, source, have, body, why)
             : cor_plan_add_step(plan, cor_step_new(COR_VERB_CREATE, source, want, body, why));
    if (!step)
        return;

    step->apply.is_on = true;
    step->apply.is_forced = options.force;
    step->apply.field_manager = cor_str_copy(options.field_manager);
    step->intent = cor_intent_of_text(cor_json_sha256(want).hex);
}

void cor_plan_delete(struct cor_plan *plan, const json_t *have, enum cor_propagation propagation,
                     const char *why)
{
    const struct cor_source *source = cor_view_source_of(plan->view, have, COR_DELETE);
    if (!source || cor_is_deleting(have))
        return;

    /* Always name a policy, because the default for a Job leaves its pods running. */
    json_auto_t *options = cor_object_new();
    cor_set_str(options, propagation == COR_FOREGROUND ? "Foreground" : "Background",
                "propagationPolicy");
    cor_set_str(options, cor_uid(have), "preconditions", "uid");
    cor_set_str(options, cor_resource_version(have), "preconditions", "resourceVersion");
    add_change(plan, COR_VERB_DELETE, source, have, options, why);
}

/*
 * The cache may still show an owner that has been deleted. If that adopted the orphan, the garbage
 * collector would delete the orphan. So ask the server first.
 */
static bool is_still_there(const struct cor_view *view, const json_t *owner, struct cor_error *err)
{
    const json_t *fresh = cor_view_whole(view, owner, err);
    if (fresh && cor_is_deleting(fresh))
        return cor_fail(err, COR_E_CONFLICT, "'%s' is being deleted", cor_name(owner));
    return fresh != NULL;
}

void cor_plan_adopt(struct cor_plan *plan, const json_t *orphan, const json_t *owner)
{
    struct cor_error err;
    if (!is_still_there(plan->view, owner, &err)) {
        cor_plan_fail(plan, &err);
        return;
    }

    json_auto_t *want = cor_copy(orphan);
    cor_unset(want, "metadata", "ownerReferences");
    cor_each (reference, cor_get(orphan, "metadata", "ownerReferences")) {
        if (!cor_is(reference, cor_uid(owner), "uid"))
            cor_append(want, reference, "metadata", "ownerReferences");
    }
    cor_push(want, cor_controller_ref_new(owner), "metadata", "ownerReferences");
    cor_plan_update(plan, orphan, want, "adopting an orphan");
}

void cor_plan_release(struct cor_plan *plan, const json_t *have, const char *why)
{
    const json_t *controller = cor_controller_of(have);
    json_auto_t *want = cor_copy(have);
    cor_unset(want, "metadata", "ownerReferences");
    cor_each (reference, cor_get(have, "metadata", "ownerReferences")) {
        if (reference != controller)
            cor_append(want, reference, "metadata", "ownerReferences");
    }
    cor_plan_update(plan, have, want, why);
}

bool cor_plan_has_steps(const struct cor_plan *plan)
{
    return plan->steps.len > 0;
}

void cor_plan_again(struct cor_plan *plan)
{
    plan->is_again = true;
}

void cor_plan_no_follow_up(struct cor_plan *plan)
{
    plan->has_no_follow_up = true;
}

void cor_plan_hold(struct cor_plan *plan, const char *format, ...)
{
    cor_auto_buf text = {0};
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(&text, format, args);
    va_end(args);
    plan->holds = plan->holds ?: cor_array_new();
    cor_push(plan->holds, cor_str_new(cor_buf_str(&text)));
}

void cor_plan_debounce(struct cor_plan *plan)
{
    plan->wants_debounce = true;
}

void cor_plan_recheck(struct cor_plan *plan, uint64_t delay_ms)
{
    if (!plan->has_recheck || delay_ms < plan->recheck_ms)
        plan->recheck_ms = delay_ms;
    plan->has_recheck = true;
}

static COR_PRINTF(5, 0) void add_event(struct cor_vec *events, const json_t *object,
                                       enum cor_event_type type, const char *reason,
                                       const char *format, va_list args)
{
    cor_auto_buf message = {0};
    cor_buf_vprintf(&message, format, args);
    cor_vec_push(events, cor_event_new(object, type, reason, cor_buf_str(&message)));
}

void cor_plan_event(struct cor_plan *plan, const json_t *object, enum cor_event_type type,
                    const char *reason, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_event(&plan->events, object, type, reason, format, args);
    va_end(args);
}

void cor_plan_announce(struct cor_plan *plan, enum cor_event_type type, const char *reason,
                       const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_event(&plan->announcements, plan->primary, type, reason, format, args);
    va_end(args);
}

void cor_plan_warn(struct cor_plan *plan, const char *reason, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_event(&plan->warnings, plan->primary, COR_WARNING, reason, format, args);
    va_end(args);
}

void cor_plan_warn_of_unreadable(struct cor_plan *plan, const json_t *object)
{
    struct cor_error err;
    explain_unreadable(object, &err);
    struct cor_event *event = cor_event_new(object, COR_WARNING, "Unreadable", err.message);
    event->is_once_per_version = true;
    cor_vec_push(&plan->warnings, event);
}
