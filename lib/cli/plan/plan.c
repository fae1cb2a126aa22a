/* The `plan` command: a dry run (dryrun/dry_run.h), and the printing of its result. */
#include "cli/plan/plan.h"

#include "base/log.h"
#include "cli/inputs.h"
#include "cli/plan/output.h"
#include "object/identity.h"

#include <signal.h>
#include <stdio.h>

/* `plan` has the exit statuses of diff(1): 1 for changes, and 2 for any failure. */
#define EXIT_CHANGES COR_EXIT_FAILED
#define EXIT_TROUBLE COR_EXIT_USAGE

const struct cor_flag cor_plan_flag_filename = {COR_INPUTS_FLAG};

const struct cor_flag cor_plan_flag_all_namespaces = {
    .name = "--all-namespaces",
    .letter = 'A',
    .help = "Look after every namespace, even with --namespace",
};

const struct cor_flag cor_plan_flag_output = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("diff", "json"),
    .fallback = "diff",
    .help = "A diff for people, or JSON for programs",
};

static void warn_if_out_of_scope(const struct cor_dry_run *dry_run, json_t *manifests,
                                 const char *const *namespaces)
{
    json_auto_t *applied = cor_last_copies_new(manifests);
    cor_each (manifest, applied) {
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
                             const struct cor_connection *connection,
                             struct cor_validator *validator, struct cor_error *err)
{
    bool has_one_namespace = scope->namespaces && !scope->namespaces[1];
    struct cor_input_options options = {
        .paths = cor_args_values(invocation->args, &cor_plan_flag_filename),
        .ns = has_one_namespace ? scope->namespaces[0] : cor_connection_namespace(connection),
        .allows_other_namespaces = true,
        .controllers = invocation->controllers,
        .keeps_every_copy = true,
        .validator = validator,
    };
    json_t *manifests = cor_inputs_new(&options, err);
    if (manifests && *options.paths && cor_len(manifests) == 0 && !cor_has_refused(validator))
        cor_remark("warning: the files hold no object");
    return manifests;
}

enum {
    FIRST_DELAY_MS = 1000,
    TERMINAL_PERIOD_MS = 200,
    LOG_PERIOD_MS = 5000,
};

#define CLEAR_LINE "\r\033[K"

/*
 * Progress on stderr, for a dry run that takes over a second. On a terminal one line is kept up to
 * date. Elsewhere a line is added every 5 s.
 */
struct progress {
    const struct cor_dry_run *dry_run;
    struct cor_timer timer;
    bool is_on_terminal;
    bool has_shown;
};

static void show_progress(void *arg)
{
    struct progress *progress = arg;
    struct cor_overlay_traffic traffic = cor_dry_run_traffic(progress->dry_run);
    size_t writes = cor_dry_run_journal(progress->dry_run)->writes;

    fputs(progress->is_on_terminal ? CLEAR_LINE : "", stderr);
    if (traffic.copied_objects == 0)
        fprintf(stderr, "Reading the cluster: %.1f MiB", (double)traffic.listed_bytes / (1 << 20));
    else
        fprintf(stderr, "Planning: %zu objects read, %zu writes", traffic.copied_objects, writes);
    fputs(progress->is_on_terminal ? "" : "\n", stderr);

    progress->has_shown = true;
    cor_timer_start(&progress->timer,
                    progress->is_on_terminal ? TERMINAL_PERIOD_MS : LOG_PERIOD_MS);
}

static bool run_dry(struct cor_loop *loop, struct cor_dry_run *dry_run, const json_t *manifests,
                    struct cor_error *err)
{
    struct progress progress = {.dry_run = dry_run, .is_on_terminal = cor_is_terminal(stderr)};
    cor_timer_init(&progress.timer, loop, show_progress, &progress);
    cor_timer_start(&progress.timer, FIRST_DELAY_MS);

    /* If the API server hangs up, we want an error to report. If the reader of our output does
     * so later, as head(1) would, SIGPIPE should end us quietly. */
    void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    bool ok = cor_dry_run_sync(dry_run, err) && cor_dry_run_apply(dry_run, manifests, err) &&
              cor_dry_run_run(dry_run, err);
    signal(SIGPIPE, on_broken_pipe);

    cor_timer_stop(&progress.timer);
    if (progress.is_on_terminal && progress.has_shown)
        fputs(CLEAR_LINE, stderr);
    return ok;
}

static void flush(struct cor_buf *text)
{
    fwrite(cor_buf_str(text), 1, text->len, stdout);
    cor_buf_truncate(text, 0);
}

/* One write at a time, so that a plan for a whole fleet is never held as text. */
static void print(const struct cor_vec *results, const json_t *summary, bool as_json,
                  cor_abridge_fn *abridge)
{
    cor_auto_buf text = {0};
    struct cor_display display = {&text, cor_wants_colour()};
    const char *separator = "\n";
    cor_buf_add_str(&text, as_json ? "{\"writes\":[" : "");
    cor_vec_each (const struct cor_key_result, result, results) {
        cor_vec_each (const struct cor_planned_write, write, &result->writes) {
            json_auto_t *record =
                cor_plan_output_write_new(result, write, as_json ? NULL : abridge);
            if (as_json) {
                cor_buf_add_str(&text, separator);
                cor_json_write(&text, record);
                separator = ",\n";
            } else {
                cor_display_write(display, record);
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
    cor_auto_vec results = {0};
    cor_journal_list(journal, &results);
    json_auto_t *summary = cor_plan_output_summary_new(dry_run, invocation->controllers, &results);
    if (invocation->cli->summarize)
        invocation->cli->summarize(summary, &results);
    print(&results, summary,
          cor_str_equal(cor_args_value(invocation->args, &cor_plan_flag_output), "json"),
          invocation->cli->abridge);

    if (fflush(stdout) != 0 || ferror(stdout))
        return EXIT_TROUBLE;

    json_auto_t *warnings = cor_dry_run_warnings_new(dry_run);
    cor_each (warning, warnings)
        cor_remark("warning: %s", cor_as_str(warning));
    return journal->writes > 0 ? EXIT_CHANGES : COR_EXIT_OK;
}

static enum cor_exit give_up(const struct cor_error *err)
{
    cor_complain(err->message);
    return EXIT_TROUBLE;
}

enum cor_exit cor_perform_plan(const struct cor_invocation *invocation,
                               struct cor_validator *validator)
{
    struct cor_error err;
    cor_auto(cor_scope) scope = cor_scope_new(invocation->args, &err);
    if (!scope)
        return cor_usage_error(invocation, &err);

    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    cor_auto(cor_loop) loop = cor_loop_new();
    cor_auto(cor_connection) connection = cor_cluster_connection_new(loop, invocation->args, &err);
    json_auto_t *manifests =
        connection ? manifests_new(invocation, scope, connection, validator, &err) : NULL;
    if (!manifests)
        return give_up(&err);

    bool is_everywhere = cor_args_value(invocation->args, &cor_plan_flag_all_namespaces);
    struct cor_manager_options options = {
        .controllers = invocation->controllers,
        .settings = invocation->settings,
        .namespaces = is_everywhere ? NULL : scope->namespaces,
        .shard = scope->shard,
    };
    cor_auto(cor_dry_run) dry_run =
        cor_dry_run_new(loop, cor_connection_transport(connection), &options);
    cor_dry_run_validate_with(dry_run, validator);
    if (!run_dry(loop, dry_run, manifests, &err))
        return give_up(&err);
    warn_if_out_of_scope(dry_run, manifests, options.namespaces);
    return report(invocation, dry_run);
}

static enum cor_exit plan(const struct cor_invocation *invocation)
{
    return cor_perform_plan(invocation, NULL);
}

const struct cor_example cor_plan_examples[] = {
    {"See what starting it would do", ""},
    {"See what applying a file would lead to", "-f web.yaml"},
    {"Take the summary alone", "-o json | jq .summary"},
    {0},
};

const struct cor_command cor_command_plan = {
    .name = "plan",
    .summary = COR_PLAN_SUMMARY,
    .details = COR_PLAN_DETAILS,
    .flags = COR_FLAGS(COR_PLAN_FLAGS),
    .examples = cor_plan_examples,
    .perform = plan,
};
