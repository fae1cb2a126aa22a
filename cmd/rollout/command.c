/* The command line of `rollout`. */
#include "rollout/internal.h"

#include "builder.h"
#include "cli/spelling.h"

#include <coracle/names.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct cor_flag namespace_flag = {
    .name = "--namespace",
    .letter = 'n',
    .value_name = "NAME",
    .help = "The object's namespace (default: the context's)",
};

static const struct cor_flag watch_flag = {
    .name = "--watch",
    .letter = 'w',
    .fallback = "true",
    .help = "For status: wait until the rollout ends; --watch=false looks once",
};

static const struct cor_flag timeout_flag = {
    .name = "--timeout",
    .value_name = "DURATION",
    .fallback = "0s",
    .help = "For status: how long to wait, such as 30m; 0s is for ever",
};

static const struct cor_flag revision_flag = {
    .name = "--revision",
    .value_name = "N",
    .help = "For history: show what this revision holds",
};

static const struct cor_flag output_flag = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("text", "json", "yaml"),
    .fallback = "text",
    .help = "For history: text for people, or records",
};

static const struct cor_flag to_revision_flag = {
    .name = "--to-revision",
    .value_name = "N",
    .help = "For undo: the revision to go back to (default: the last good, or else the previous)",
};

static const struct cor_flag dry_run_flag = {
    .name = "--dry-run",
    .help = "For undo: show what would change in the spec, and write nothing",
};

static const struct verb {
    const char *name;
    verb_fn *perform;
    const struct cor_flag *flags[2]; /* those that no other verb takes */
    bool needs_status;               /* which an old CRD may not keep */
} verbs[] = {
    {"status", verb_status, {&watch_flag, &timeout_flag}, .needs_status = true},
    {"history", verb_history, {&revision_flag, &output_flag}, .needs_status = true},
    {"undo", verb_undo, {&to_revision_flag, &dry_run_flag}, .needs_status = true},
    {"pause", verb_pause, .needs_status = false},
    {"resume", verb_resume, .needs_status = false},
    {"approve", verb_approve, .needs_status = true},
};

static const struct verb *find_verb(const struct cor_vec *operands, struct cor_error *err)
{
    cor_auto_vec known = {0};
    for (const struct verb *verb = verbs; verb < verbs + COR_COUNT(verbs); verb++) {
        if (operands->len > 0 && cor_str_equal(verb->name, operands->items[0]))
            return verb;
        cor_vec_push(&known, verb->name);
    }
    if (operands->len > 0)
        cor_fail_unknown(err, "verb", operands->items[0], &known);
    else
        cor_fail(err, COR_E_INVALID, "missing verb, such as 'status'");
    return NULL;
}

static const struct rollout_kind *find_kind(const char *word, struct cor_error *err)
{
    cor_auto_vec known = {0};
    for (const struct rollout_kind *const *kind = rollout_kinds; *kind; kind++) {
        if (resource_type_is_named((*kind)->type, word))
            return *kind;
        cor_vec_push(&known, (*kind)->type->names[1]);
    }
    cor_fail_unknown(err, "kind", word, &known);
    return NULL;
}

/* Reads "KIND/NAME" or "KIND NAME", after the verb, and the namespace. */
static bool parse_subject(const struct cor_args *args, struct subject_options *subject,
                          struct cor_error *err)
{
    const struct cor_vec *operands = cor_args_operands(args);
    const char *first = operands->len > 1 ? operands->items[1] : "";
    size_t kind_len = strcspn(first, "/");
    if (operands->len != (first[kind_len] ? 2 : 3))
        return cor_fail(err, COR_E_INVALID, "expected one object, such as 'yurtappset/web'");

    subject->ns = meta_nonempty(cor_args_value(args, &namespace_flag));
    if (!check_namespace_name(subject->ns, err))
        return false;

    cor_auto_free char *kind = cor_format("%.*s", (int)kind_len, first);
    subject->kind = find_kind(kind, err);
    subject->name = first[kind_len] ? first + kind_len + 1 : operands->items[2];
    return subject->kind &&
           (cor_is_dns_subdomain(subject->name) ||
            cor_fail(err, COR_E_INVALID, "'%s' is not a valid name", subject->name));
}

static bool check_flags_of_verb(const struct verb *verb, const struct cor_args *args,
                                struct cor_error *err)
{
    for (const struct verb *other = verbs; other < verbs + COR_COUNT(verbs); other++) {
        for (size_t i = 0; other != verb && i < COR_COUNT(other->flags); i++) {
            if (*cor_args_values(args, other->flags[i]))
                return cor_fail(err, COR_E_INVALID, "%s is for 'rollout %s'", other->flags[i]->name,
                                other->name);
        }
    }
    return true;
}

/* Leaves `*number` alone if the flag is not given. */
static bool parse_revision(const struct cor_args *args, const struct cor_flag *flag,
                           int64_t *number, struct cor_error *err)
{
    const char *text = cor_args_value(args, flag);
    if (!text)
        return true;
    errno = 0;
    *number = strtoll(text, NULL, 10);
    return (*text && !text[strspn(text, "0123456789")] && errno == 0) ||
           cor_fail_value(err, flag, text, "the number of a revision");
}

static bool parse_options(const struct cor_args *args, struct verb_options *options,
                          struct cor_error *err)
{
    options->watches = cor_args_value(args, &watch_flag) != NULL;
    options->format = cor_args_value(args, &output_flag);
    options->is_dry_run = cor_args_value(args, &dry_run_flag) != NULL;
    return cor_args_duration(args, &timeout_flag, &options->timeout_ms, err) &&
           parse_revision(args, &revision_flag, &options->revision, err) &&
           parse_revision(args, &to_revision_flag, &options->revision, err);
}

static enum cor_exit rollout(const struct cor_invocation *invocation)
{
    struct cor_error err;
    const struct cor_args *args = invocation->args;
    struct subject_options wanted = {0};
    struct verb_options options = {0};
    const struct verb *verb = find_verb(cor_args_operands(args), &err);
    if (!verb || !parse_subject(args, &wanted, &err) || !check_flags_of_verb(verb, args, &err) ||
        !parse_options(args, &options, &err))
        return cor_usage_error(invocation, &err);

    wanted.is_followed = verb->perform == verb_status;
    cor_auto(subject) subject = subject_new(args, wanted, &err);
    if (!subject || (verb->needs_status && subject->kind->check_crd &&
                     !subject->kind->check_crd(subject->object, &err)))
        return cor_complain(err.message);
    return verb->perform(subject, &options);
}

const struct cor_command command_rollout = {
    .name = "rollout",
    .operands = "VERB KIND/NAME",
    .first_operands = COR_STRINGS("status", "history", "undo", "pause", "resume", "approve"),
    .second_operands = COR_STRINGS("deployable", "yurtappset"),
    .summary = "Follow, steer or undo the rollout of a YurtAppSet or a hybrid Deployable",
    .details =
        "The kind is yurtappset (yas) or deployable (hdpl). The verbs are:\n"
        "\n"
        "  status    Wait for the rollout to end. The exit status is 1 if it halts or is held.\n"
        "  history   List the revisions. Secret data is masked.\n"
        "  undo      Put the last good version back in the spec, or else the previous one.\n"
        "  pause     Let no further pool or cluster change.\n"
        "  resume    Lift a pause, or try again after a halt.\n"
        "  approve   Let the stage that waits for approval start.",
    .flags = COR_FLAGS(&watch_flag, &timeout_flag, &revision_flag, &output_flag, &to_revision_flag,
                       &dry_run_flag, &namespace_flag, &cor_flag_kubeconfig, &cor_flag_context),
    .examples =
        COR_EXAMPLES({"Wait for a new version, as in CI", "status yas/pos -n shop --timeout 1h"},
                     {"Let the next stage start", "approve yas/pos -n shop"},
                     {"See what revision 3 holds", "history hdpl/wiki --revision 3"},
                     {"See what going back would change", "undo yas/pos -n shop --dry-run"}),
    .perform = rollout,
};
