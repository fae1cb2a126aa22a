/* The `render` command. */
#include "cli/render.h"

#include "base/log.h"
#include "cli/replies.h"
#include "controller/field_check.h"
#include "fake/secrets.h"
#include "object/builtin.h"
#include "object/identity.h"

#include <coracle/patch.h>
#include <coracle/timestamp.h>

#include <stdio.h>

/* The clock stays between the years 2020 and 2200: it has to fit 64 bits as nanoseconds. */
static const int64_t earliest_seconds = 1577836800;
static const int64_t latest_seconds = 7258118400;

const struct cor_flag cor_render_flag_filename = {COR_INPUTS_FLAG, .is_required = true};

const struct cor_flag cor_render_flag_namespace = {
    .name = "--namespace",
    .letter = 'n',
    .value_name = "NAME",
    .help = "The namespace of the objects (default: their own, else 'default')",
};

const struct cor_flag cor_render_flag_all = {
    .name = "--all",
    .help = "Print the whole final state: inputs, status and Events too",
};

const struct cor_flag cor_render_flag_then = {
    .name = "--then",
    .value_name = "PATH",
    .help = "Files to apply once the controllers have settled, as a later edit; repeatable",
};

const struct cor_flag cor_render_flag_advance = {
    .name = "--advance",
    .value_name = "DURATION",
    .help = "The simulated time that passes after each --then, or else after -f, such as 30m",
};

/*
 * When the simulated clock starts. That depends on the inputs alone, so that the output does too.
 * It is after their creation, so that each object that a controller creates is newer than they are.
 */
static int64_t time_after(const json_t *inputs)
{
    int64_t now = earliest_seconds;
    cor_each (object, inputs) {
        int64_t created;
        if (cor_timestamp_parse(cor_get_str(object, "metadata", "creationTimestamp"), &created) &&
            created >= now && created < latest_seconds)
            now = created + 1;
    }
    return now;
}

/*
 * A mapping from the UID of each stored object to a list of one, which shares that object.
 * cor_set() would copy it.
 */
static json_t *snapshot_new(const struct cor_fake_server *server)
{
    json_auto_t *objects = cor_fake_server_objects_new(server);
    json_t *snapshot = cor_object_new();
    cor_each (object, objects)
        cor_list_add(cor_edit_array(snapshot, cor_uid(object)), object);
    return snapshot;
}

/* With --all, UIDs stay, because owner references and Events refer to them. */
static json_t *as_state_new(const json_t *stored)
{
    json_t *object = cor_copy(stored);
    cor_unset(object, "metadata", "resourceVersion");
    return object;
}

static json_t *as_manifest_new(const json_t *stored)
{
    json_t *object = as_state_new(stored);
    cor_unset(object, "metadata", "uid");
    cor_unset(object, "metadata", "generation");
    cor_unset(object, "metadata", "creationTimestamp");
    cor_unset(object, "status");
    return object;
}

/* Whether the controllers created it, or changed more than its status. */
static bool is_made_by_controllers(const json_t *object, const json_t *inputs)
{
    const json_t *input = cor_at(cor_get(inputs, cor_uid(object)), 0);
    if (!input)
        return !cor_is_kind(object, &cor_kind_event);
    json_auto_t *before = as_manifest_new(input);
    json_auto_t *after = as_manifest_new(object);
    return !cor_equal(before, after);
}

static void print_result(const struct cor_fake_server *server, const json_t *inputs,
                         const struct cor_args *args)
{
    bool is_whole_state = cor_args_value(args, &cor_render_flag_all);
    json_auto_t *objects = cor_fake_server_objects_new(server);
    json_auto_t *shown = cor_array_new();
    cor_each (object, objects) {
        if (is_whole_state || is_made_by_controllers(object, inputs))
            cor_list_add(shown, object);
    }
    cor_manifests_print(args, shown, is_whole_state ? as_state_new : as_manifest_new);
}

static enum cor_exit report_failures(const struct cor_sandbox *sandbox)
{
    json_auto_t *warnings = cor_sandbox_warnings_new(sandbox);
    json_auto_t *failures = cor_sandbox_failures_new(sandbox);
    fflush(stdout); /* on a terminal or in one log, the errors come last */
    cor_each (warning, warnings)
        cor_remark("warning: %s", cor_as_str(warning));
    cor_each (failure, failures)
        cor_complain(cor_as_str(failure));
    return cor_len(failures) ? COR_EXIT_FAILED : COR_EXIT_OK;
}

static void warn_of_undeclared_fields(const struct cor_field_check *check)
{
    json_auto_t *findings = cor_field_check_findings_new(check);
    fflush(stdout);
    cor_each (finding, findings)
        cor_remark("warning: %s", cor_as_str(finding));
}

/* Otherwise an empty file or a misspelt kind would pass for input that needs nothing created. */
static void warn_if_idle(const struct cor_controller *const *controllers, const json_t *inputs)
{
    cor_auto_buf kinds = {0};
    for (; *controllers; controllers++) {
        const struct cor_kind *kind = (*controllers)->primary->kind;
        cor_each (object, inputs) {
            if (cor_is_kind(object, kind))
                return;
        }
        cor_buf_separate(&kinds, " or ");
        cor_buf_printf(&kinds, "%s%s%s", kind->name, *kind->group ? "." : "", kind->group);
    }
    fprintf(stderr, "warning: the input holds no %s\n", cor_buf_str(&kinds));
}

static void warn_of_suspensions(const json_t *inputs)
{
    cor_each (object, inputs) {
        if (cor_is(object, "true", "metadata", "annotations", COR_SUSPEND_ANNOTATION))
            cor_remark("warning: %s '%s' is suspended", cor_kind_name(object), cor_name(object));
    }
}

/* The run. */

struct run {
    const struct cor_invocation *invocation;
    struct cor_render_hooks hooks;
    uint64_t advance_ms;
    struct cor_sandbox *sandbox;
    struct cor_fake_outside *outside; /* NULL without --replies */
    size_t inputs_read;               /* -f and each --then so far; the seed of generated names */
    json_t *manifests; /* the latest one read for each object, by cor_identity_new() */
    json_t *inputs;    /* what they were stored as: see snapshot_new() */
};

static void run_release(struct run *run)
{
    cor_sandbox_free(run->sandbox);
    cor_fake_outside_free(run->outside);
    json_decref(run->manifests);
    json_decref(run->inputs);
}

/* Whether the user asks to see what happens over time. Events are then printed too. */
static bool is_simulation(const struct run *run)
{
    const struct cor_args *args = run->invocation->args;
    return run->hooks.stand_in || cor_args_value(args, &cor_render_flag_then) ||
           cor_args_value(args, &cor_render_flag_advance);
}

static struct cor_timestamp simulated_time(struct cor_sandbox *sandbox)
{
    return cor_timestamp(cor_loop_unix_seconds(cor_sandbox_loop(sandbox)));
}

void cor_render_note(struct cor_sandbox *sandbox, const json_t *subject, const char *reason,
                     const char *message)
{
    const json_t *key = cor_get(subject, "metadata") ?: subject;
    const char *ns = cor_get_str_or(key, "", "namespace");
    cor_remark("%s  %s %s%s%s  %s: %s", simulated_time(sandbox).text, cor_kind_name(subject), ns,
               *ns ? "/" : "", cor_get_str_or(key, "", "name"), reason, message);
}

static void note_event(void *sandbox, const struct cor_event *event)
{
    cor_render_note(sandbox, event->subject, event->reason, event->message);
}

static void call_stand_in(void *arg)
{
    const struct run *run = arg;
    run->hooks.stand_in(run->invocation->args, run->sandbox);
}

static json_t *read_new(struct run *run, const char *const *paths, struct cor_error *err)
{
    struct cor_input_options options = {
        .paths = paths,
        .ns = cor_args_value(run->invocation->args, &cor_render_flag_namespace),
        .controllers = run->invocation->controllers,
        .name_seed = run->inputs_read++,
        .keeps_every_copy = true,
        .validator = run->hooks.validator,
    };
    return cor_inputs_new(&options, err);
}

/* As snapshot_new(), but by the identity of each of `objects`. */
static json_t *by_identity_new(const json_t *objects)
{
    json_t *by_identity = cor_object_new();
    cor_each (object, objects) {
        cor_auto_free char *identity = cor_identity_new(object);
        cor_list_add(cor_edit_array(by_identity, identity), object);
    }
    return by_identity;
}

/* Puts `object` in such a mapping, in place of the one that it had under `identity`. */
static void replace(json_t *by_identity, const char *identity, const json_t *object)
{
    cor_unset(by_identity, identity);
    cor_list_add(cor_edit_array(by_identity, identity), object);
}

/* What an empty cluster holds once `manifests` are applied to it in order. */
static json_t *admitted_new(const struct run *run, json_t *manifests)
{
    json_auto_t *admitted = cor_array_new();
    json_auto_t *stored = cor_object_new();
    cor_each_edit (manifest, manifests) {
        cor_auto_free char *identity = cor_identity_new(manifest);
        if (cor_admit(run->hooks.validator, manifest, manifest,
                      cor_at(cor_get(stored, identity), 0))) {
            cor_list_add(admitted, manifest);
            replace(stored, identity, manifest);
        }
    }
    return cor_last_copies_new(admitted);
}

/* Makes a sandbox that holds what -f names, and has not run yet. */
static bool load(struct run *run, struct cor_error *err)
{
    const struct cor_invocation *invocation = run->invocation;
    json_auto_t *manifests =
        read_new(run, cor_args_values(invocation->args, &cor_render_flag_filename), err);
    if (!manifests)
        return false;
    json_auto_t *objects = admitted_new(run, manifests);
    if (!cor_has_refused(run->hooks.validator))
        warn_if_idle(invocation->controllers, objects);
    warn_of_suspensions(objects);

    run->sandbox = cor_sandbox_new(invocation->controllers, time_after(objects));
    cor_sandbox_configure(run->sandbox, invocation->settings);
    cor_sandbox_load(run->sandbox, objects);
    run->inputs = snapshot_new(cor_sandbox_server(run->sandbox));
    if (!is_simulation(run))
        return true;

    run->manifests = by_identity_new(objects);
    cor_sandbox_listen(run->sandbox, (struct cor_event_listener){note_event, run->sandbox});
    if (run->hooks.stand_in)
        cor_sandbox_on_idle(run->sandbox, call_stand_in, run);
    return true;
}

static bool load_replies(struct run *run, struct cor_error *err)
{
    const char *path = cor_args_value(run->invocation->args, &cor_flag_replies);
    if (!path)
        return true;
    run->outside = cor_fake_outside_new(cor_sandbox_loop(run->sandbox), NULL);
    cor_sandbox_call_through(run->sandbox, cor_fake_outside_transport(run->outside), true);
    return cor_replies_read(run->outside, path, err);
}

/*
 * As `kubectl apply` does: what the `earlier` manifest had and this one lacks is removed, and what
 * the controllers have added stays. `earlier` and `stored` may be NULL.
 */
static json_t *applied_new(const json_t *manifest, const json_t *earlier, const json_t *stored)
{
    if (!stored)
        return cor_copy(manifest);
    json_auto_t *before = as_manifest_new(earlier ?: manifest);
    json_auto_t *edit = cor_merge_diff_new(before, manifest) ?: cor_object_new();
    json_auto_t *edited = cor_merge_patched_new(stored, edit);
    return cor_merge_patched_new(edited, manifest);
}

static bool apply(struct run *run, const char *path, struct cor_error *err)
{
    json_auto_t *manifests = read_new(run, COR_STRINGS(path), err);
    if (!manifests)
        return false;
    cor_remark("%s  applying %s", simulated_time(run->sandbox).text, path);

    struct cor_fake_server *server = cor_sandbox_server(run->sandbox);
    json_auto_t *objects = cor_fake_server_objects_new(server);
    json_auto_t *stored = by_identity_new(objects);
    cor_each (manifest, manifests) {
        cor_auto_free char *identity = cor_identity_new(manifest);
        const json_t *before = cor_at(cor_get(stored, identity), 0);
        json_auto_t *object =
            applied_new(manifest, cor_at(cor_get(run->manifests, identity), 0), before);
        if (!cor_admit(run->hooks.validator, manifest, object, before))
            continue;

        cor_fake_fold_string_data(object);
        const json_t *result = cor_storage_put(cor_fake_server_storage(server), cor_take(&object));
        replace(stored, identity, result);
        replace(run->manifests, identity, manifest);
        replace(run->inputs, cor_uid(result), result);
    }
    return true;
}

static bool let_time_pass(struct run *run, struct cor_error *err)
{
    return cor_sandbox_settle(run->sandbox, err) &&
           (!run->advance_ms || cor_sandbox_advance(run->sandbox, run->advance_ms, err));
}

static bool simulate(struct run *run, struct cor_error *err)
{
    const char *const *edits = cor_args_values(run->invocation->args, &cor_render_flag_then);
    if (!*edits)
        return let_time_pass(run, err);

    bool ok = cor_sandbox_settle(run->sandbox, err);
    for (; ok && *edits; edits++)
        ok = apply(run, *edits, err) && let_time_pass(run, err);
    return ok;
}

static bool has_any_failed(const struct run *run)
{
    if (!run->hooks.has_failed || !is_simulation(run))
        return false;
    json_auto_t *objects = cor_fake_server_objects_new(cor_sandbox_server(run->sandbox));
    bool has_failed = false;
    cor_each (object, objects)
        has_failed |= run->hooks.has_failed(object);
    return has_failed;
}

enum cor_exit cor_render(const struct cor_invocation *invocation, struct cor_render_hooks hooks)
{
    struct cor_error err;
    const struct cor_args *args = invocation->args;
    __attribute__((cleanup(run_release))) struct run run = {invocation, .hooks = hooks};
    if (cor_args_value(args, &cor_render_flag_advance) &&
        !cor_args_duration(args, &cor_render_flag_advance, &run.advance_ms, &err))
        return cor_usage_error(invocation, &err);

    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    cor_auto(cor_field_check) check = cor_field_check_new();
    bool has_run = load(&run, &err) && load_replies(&run, &err) && simulate(&run, &err);
    if (has_run)
        print_result(cor_sandbox_server(run.sandbox), run.inputs, args);
    warn_of_undeclared_fields(check);
    if (!has_run || (run.outside && !cor_fake_outside_check(run.outside, &err)))
        return cor_complain(err.message);

    enum cor_exit status = report_failures(run.sandbox);
    return has_any_failed(&run) || cor_has_refused(hooks.validator) ? COR_EXIT_FAILED : status;
}

static enum cor_exit render(const struct cor_invocation *invocation)
{
    return cor_render(invocation, (struct cor_render_hooks){0});
}

const struct cor_command cor_command_render = {
    .name = "render",
    .summary = COR_RENDER_SUMMARY,
    .details = COR_RENDER_DETAILS,
    .flags = COR_FLAGS(COR_RENDER_FLAGS, &cor_flag_replies),
    .examples = COR_EXAMPLES(COR_RENDER_EXAMPLES),
    .perform = render,
};
