#include "cli/cluster.h"
#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/plan/display.h"
#include "cli/plan/output.h"
#include "cli/plan/progress.h"
#include "cli/scope.h"
#include "cli/selection.h"

#include "base/log.h"
#include "base/text.h"

#include <signal.h>

/* As diff(1) has them. */
#define EXIT_CHANGES COR_EXIT_FAILED
#define EXIT_TROUBLE COR_EXIT_USAGE

static const struct cor_flag filename_flag = {COR_INPUTS_FLAG};

static const struct cor_flag output_flag = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("diff", "json"),
    .fallback = "diff",
    .help = "A diff for people, or JSON for programs",
};

static void warn_of_strays(const struct cor_dry_run *dry_run, const json_t *manifests,
                           const char *const *namespaces)
{
    cor_each (manifest, manifests) {
        const char *ns = cor_namespace(manifest);
        if (namespaces && *ns && !cor_is_among(ns, namespaces))
            cor_remark("warning: %s '%s' is in namespace '%s', which --namespace leaves out",
                       cor_kind_name(manifest), cor_name(manifest), ns);
        else if (cor_dry_run_is_outside_shard(dry_run, manifest))
            cor_remark("warning: %s '%s' has labels that --selector leaves out",
                       cor_kind_name(manifest), cor_name(manifest));
    }
}

static json_t *manifests_new(const struct cor_invocation *invocation, const struct cor_scope *scope,
                             const struct cor_connection *connection, struct cor_error *err)
{
    bool has_one_namespace = scope->namespaces && !scope->namespaces[1];
    struct cor_input_options options = {
        .paths = cor_args_values(invocation->args, &filename_flag),
        .ns = has_one_namespace ? scope->namespaces[0] : cor_connection_namespace(connection),
        .allows_other_namespaces = true,
        .controllers = invocation->controllers,
    };
    json_t *manifests = cor_inputs_new(&options, err);
    if (manifests && *options.paths && cor_len(manifests) == 0)
        cor_remark("warning: the files hold no object");
    return manifests;
}

static bool rehearse(struct cor_loop *loop, struct cor_dry_run *dry_run, const json_t *manifests,
                     struct cor_error *err)
{
    struct cor_progress *progress = cor_progress_new(loop, dry_run);

    /* A server that hangs up is an error to report, but a reader that does ends us quietly. */
    void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    bool ok = cor_dry_run_sync(dry_run, err) && cor_dry_run_apply(dry_run, manifests, err) &&
              cor_dry_run_run(dry_run, err);
    signal(SIGPIPE, on_broken_pipe);
    cor_progress_free(progress);
    return ok;
}

static void flush(struct cor_buf *text)
{
    fwrite(cor_buf_str(text), 1, text->len, stdout);
    cor_buf_truncate(text, 0);
}

/* One write at a time, so that a plan for a whole fleet is never held as text. */
static void print(const struct cor_vec *chapters, const json_t *summary, bool as_json)
{
    cor_auto_buf text = {0};
    struct cor_display display = {&text, cor_is_terminal(stdout) && !cor_env("NO_COLOR")};
    const char *separator = "\n";
    cor_buf_add_str(&text, as_json ? "{\"writes\":[" : "");
    cor_vec_each (const struct cor_key_result, chapter, chapters) {
        cor_vec_each (const struct cor_planned_write, deed, &chapter->deeds) {
            json_auto_t *write = cor_plan_output_write_new(chapter, deed);
            if (as_json) {
                cor_buf_add_str(&text, separator);
                cor_json_write(&text, write);
                separator = ",\n";
            } else {
                cor_display_write(display, write);
            }
            flush(&text);
        }
    }
    if (as_json) {
        cor_buf_add_str(&text, "],\n\"summary\":");
        cor_json_write(&text, summary);
        cor_buf_add_str(&text, "}\n");
    } else {
        cor_display_summary(display, summary);
    }
    flush(&text);
}

static enum cor_exit report(const struct cor_invocation *invocation,
                            const struct cor_dry_run *dry_run)
{
    const struct cor_journal *journal = cor_dry_run_journal(dry_run);
    cor_auto_vec chapters = {0};
    cor_journal_list(journal, &chapters);
    json_auto_t *summary = cor_plan_output_summary_new(dry_run, invocation->controllers, &chapters);
    if (invocation->suite->summarize)
        invocation->suite->summarize(summary, &chapters);
    print(&chapters, summary,
          cor_str_equal(cor_args_value(invocation->args, &output_flag), "json"));

    if (fflush(stdout) != 0 || ferror(stdout))
        return EXIT_TROUBLE;

    json_auto_t *warnings = cor_dry_run_warnings_new(dry_run);
    cor_each (warning, warnings)
        cor_remark("warning: %s", cor_as_str(warning));
    return cor_journal_writes(journal) > 0 ? EXIT_CHANGES : COR_EXIT_OK;
}

static enum cor_exit give_up(const struct cor_error *err)
{
    cor_complain(err->message);
    return EXIT_TROUBLE;
}

static enum cor_exit plan(const struct cor_invocation *invocation)
{
    struct cor_error err;
    cor_auto(cor_scope) scope = cor_scope_new(invocation->args, &err);
    if (!scope)
        return cor_usage_error(invocation, &err);

    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    cor_auto(cor_loop) loop = cor_loop_new();
    cor_auto(cor_connection) connection = cor_cluster_connection_new(loop, invocation->args, &err);
    json_auto_t *manifests = connection ? manifests_new(invocation, scope, connection, &err) : NULL;
    if (!manifests)
        return give_up(&err);

    struct cor_manager_options options = {
        .controllers = invocation->controllers,
        .settings = invocation->settings,
        .namespaces = scope->namespaces,
        .shard = scope->shard,
    };
    cor_auto(cor_dry_run) dry_run =
        cor_dry_run_new(loop, cor_connection_transport(connection), &options);
    if (!rehearse(loop, dry_run, manifests, &err))
        return give_up(&err);
    warn_of_strays(dry_run, manifests, scope->namespaces);
    return report(invocation, dry_run);
}

const struct cor_command cor_command_plan = {
    .name = "plan",
    .summary = "Show what 'run' would write to a cluster, and write nothing",
    .details =
        "Follows the controllers until they settle, and ends with a summary. It needs only\n"
        "permission to list. Secret data is masked. The exit status is 0 for nothing to write,\n"
        "1 for changes, and 2 for an error or if it could not see all it needed. Give it the\n"
        "flags and environment variables that 'run' will have.",
    .flags = COR_FLAGS(&filename_flag, &output_flag, &cor_flag_kubeconfig, &cor_flag_context,
                       &cor_flag_controllers, &cor_flag_namespaces, &cor_flag_shard),
    .examples = COR_EXAMPLES({"See what starting it would do", ""},
                             {"See what applying a file would lead to", "-f web.yaml"},
                             {"Take the summary alone", "-o json | jq .summary"}),
    .perform = plan,
};
