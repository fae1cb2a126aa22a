/* The `render` command. */
#include "cli/command.h"
#include "cli/controller_flags.h"
#include "cli/manifests.h"

#include "base/log.h"
#include "fake/sandbox.h"
#include "object/builtin.h"

#include <coracle/timestamp.h>

#include <stdio.h>

#define SPELL(text) #text
#define SPELLED(macro) SPELL(macro)

/* The clock stays between the years 2020 and 2200: it has to fit 64 bits as nanoseconds. */
static const int64_t earliest_seconds = 1577836800;
static const int64_t latest_seconds = 7258118400;

static const struct cor_flag filename_flag = {COR_INPUTS_FLAG, .is_required = true};

static const struct cor_flag namespace_flag = {
    .name = "--namespace",
    .letter = 'n',
    .value_name = "NAME",
    .help = "The namespace of the objects (default: their own, else 'default')",
};

static const struct cor_flag all_flag = {
    .name = "--all",
    .help = "Print the whole final state: inputs, status and Events too",
};

/* A time that depends on the inputs alone, and at which whatever is made is newer than they are. */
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

/* All that is stored, by UID. */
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
static bool is_their_work(const json_t *object, const json_t *inputs)
{
    const json_t *input = cor_at(cor_get(inputs, cor_uid(object)), 0);
    if (!input)
        return !cor_is_kind(object, &cor_builtin_event);
    json_auto_t *before = as_manifest_new(input);
    json_auto_t *after = as_manifest_new(object);
    return !cor_equal(before, after);
}

static void print_result(const struct cor_fake_server *server, const json_t *inputs,
                         const struct cor_args *args)
{
    bool is_whole_state = cor_args_value(args, &all_flag);
    json_auto_t *objects = cor_fake_server_objects_new(server);
    json_auto_t *shown = cor_array_new();
    cor_each (object, objects) {
        if (is_whole_state || is_their_work(object, inputs))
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

/* A sandbox that holds the inputs and has not run yet. */
static struct cor_sandbox *loaded_sandbox_new(const struct cor_invocation *invocation,
                                              struct cor_error *err)
{
    struct cor_input_options options = {
        .paths = cor_args_values(invocation->args, &filename_flag),
        .ns = cor_args_value(invocation->args, &namespace_flag),
        .controllers = invocation->controllers,
    };
    json_auto_t *inputs = cor_inputs_new(&options, err);
    if (!inputs)
        return NULL;
    warn_if_idle(invocation->controllers, inputs);
    warn_of_suspensions(inputs);

    struct cor_sandbox *sandbox = cor_sandbox_new(invocation->controllers, time_after(inputs));
    cor_sandbox_configure(sandbox, invocation->settings);
    cor_sandbox_load(sandbox, inputs);
    return sandbox;
}

static enum cor_exit render(const struct cor_invocation *invocation)
{
    struct cor_error err;
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    cor_auto(cor_sandbox) sandbox = loaded_sandbox_new(invocation, &err);
    if (!sandbox)
        return cor_complain(err.message);

    json_auto_t *inputs = snapshot_new(cor_sandbox_server(sandbox));
    if (!cor_sandbox_settle(sandbox, &err))
        return cor_complain(err.message);
    print_result(cor_sandbox_server(sandbox), inputs, invocation->args);
    return report_failures(sandbox);
}

const struct cor_command cor_command_render = {
    .name = "render",
    .summary = "Print what the controllers would create or change, without a cluster",
    .details = "Runs the controllers on the files until nothing changes. The same input gives the\n"
               "same bytes, so UIDs, times and the random ends of names are made up. If an object\n"
               "is invalid, the rest is still printed and the exit status is 1. The files may\n"
               "hold " SPELLED(COR_INPUTS_MAX_MIB) " MiB in all.",
    .flags = COR_FLAGS(&filename_flag, &namespace_flag, &cor_flag_manifest_output, &all_flag,
                       &cor_flag_controllers),
    .examples = COR_EXAMPLES({"See the objects that a file leads to", "-f web.yaml"},
                             {"Check a folder, as in CI", "-f deploy/ -n shop >/dev/null"},
                             {"See the final state, with status", "-f - --all -o json <web.yaml"}),
    .perform = render,
};
