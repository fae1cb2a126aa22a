#include "validation/findings.h"

#include "cli/command.h"
#include "cli/spelling.h"

#include <coracle/object.h>

#include <stdlib.h>
#include <string.h>

struct finding {
    enum severity severity;
    size_t line;
    size_t position; /* among the findings, to order those of one line */
    char *message;
};

static const char *const severity_names[] = {
    [SEVERITY_WARNING] = "warning",
    [SEVERITY_ERROR] = "error",
};

/* Counts a finding, and returns whether it is to be shown. */
static bool count(struct findings *findings, enum severity severity)
{
    return severity != SEVERITY_IGNORED && ++findings->counts[severity] <= MAX_FINDINGS_SHOWN;
}

static size_t line_of(const struct findings *findings, const json_t *steps)
{
    return cor_line_of(origin_lines(findings->origin), findings->origin->index, steps);
}

static void show(struct findings *findings, enum severity severity, size_t line,
                 const char *message)
{
    struct finding *finding = cor_alloc(sizeof *finding);
    *finding = (struct finding){severity, line, findings->shown.len, cor_str_copy(message)};
    cor_vec_push(&findings->shown, finding);
}

const char *nearest_spelling(const struct fault *fault)
{
    cor_auto_vec known = {0};
    cor_each (word, fault->known)
        cor_vec_push(&known, cor_as_str(word));
    return fault->unknown ? cor_nearest(fault->unknown, &known) : NULL;
}

/*
 * YAML reads `{value: abc,def}` as two keys, the second without a value. That key may be half of a
 * password, so we must not print it.
 */
static bool is_key_without_value(const json_t *manifest, const json_t *steps)
{
    const json_t *json = manifest;
    cor_each (step, steps)
        json = cor_as_str(step) ? cor_get(json, cor_as_str(step))
                                : cor_at(json, (size_t)cor_as_int(step, 0));
    return !json;
}

static char *message_new(const struct findings *findings, const struct fault *fault,
                         const json_t *steps)
{
    const char *guess = nearest_spelling(fault);
    if (fault->unknown && !guess && is_key_without_value(findings->manifest, steps))
        return fault_message_new(&(struct fault){
            fault->path->parent,
            .problem = " has an unknown field with no value; a value with a comma needs quotes"});

    cor_auto_free char *message = fault_message_new(fault);
    return guess ? cor_format("%s; did you mean '%s'?", message, guess) : cor_take(&message);
}

void findings_add(struct findings *findings, enum severity severity, const struct fault *fault,
                  size_t line)
{
    if (!count(findings, severity))
        return;
    json_auto_t *steps = field_path_steps_new(fault->path);
    cor_auto_free char *message = message_new(findings, fault, steps);
    show(findings, severity, line ?: line_of(findings, steps), message);
}

/* The keys of the quoted path that `message` starts with, as in "'metadata.name' must be...". */
static json_t *quoted_path_new(const char *message)
{
    json_t *steps = cor_array_new();
    for (bool has_more = *message == '\''; has_more; has_more = *message == '.') {
        size_t len = strcspn(++message, ".'");
        cor_push(steps, cor_strn_new(message, len));
        message += len;
    }
    return steps;
}

void findings_add_error(struct findings *findings, const char *message)
{
    json_auto_t *steps = quoted_path_new(message);
    if (count(findings, SEVERITY_ERROR))
        show(findings, SEVERITY_ERROR, line_of(findings, steps), message);
}

static int compare_findings(const void *a, const void *b)
{
    const struct finding *x = a, *y = b;
    if (x->line != y->line)
        return x->line < y->line ? -1 : 1;
    return (x->position > y->position) - (x->position < y->position);
}

static char *subject_new(const struct findings *findings)
{
    const char *kind = cor_kind_name(findings->manifest);
    const char *name = cor_name(findings->manifest);
    return *name ? cor_format("%s '%s'", kind, name)
                 : cor_format("object %zu (%s)", findings->origin->index + 1, kind);
}

bool findings_flush(struct findings *findings)
{
    if (!findings->shown.len)
        return false;
    const char *source = origin_source(findings->origin);
    cor_auto_free char *subject = subject_new(findings);
    cor_vec_sort(&findings->shown, compare_findings);
    cor_vec_each (struct finding, finding, &findings->shown) {
        cor_remark("%s: %s:%zu: %s: %s", severity_names[finding->severity], source, finding->line,
                   subject, finding->message);
        free(finding->message);
        free(finding);
    }
    cor_vec_release(&findings->shown);

    for (enum severity each = SEVERITY_WARNING; each <= SEVERITY_ERROR; each++) {
        if (findings->counts[each] > MAX_FINDINGS_SHOWN)
            cor_remark("%s: %s: %s: and %zu more", severity_names[each], source, subject,
                       findings->counts[each] - MAX_FINDINGS_SHOWN);
    }
    return findings->counts[SEVERITY_ERROR] > 0;
}
