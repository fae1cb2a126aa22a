#include "validation/validator.h"

#include "meta/crd.h"
#include "meta/object_meta.h"
#include "validation/findings.h"
#include "validation/templates.h"

#include <coracle/controller.h>

#include <stdlib.h>

const struct cor_flag validate_flag = {
    .name = "--validate",
    .choices = COR_STRINGS("strict", "warn", "ignore", "true", "false"),
    .fallback = "strict",
    .implied = "strict",
    .help = "Whether an unknown field in a file is an error, a warning or nothing",
};

/* In the order of the flag's choices. */
static const enum severity severities[] = {SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_IGNORED,
                                           SEVERITY_ERROR, SEVERITY_IGNORED};

struct validator {
    struct cor_validator hooks;
    enum severity field_severity; /* of an unknown field */
    const struct cor_invocation *invocation;
    struct origins origins;
};

static struct validator *validator_of(struct cor_validator *hooks)
{
    return (struct validator *)hooks;
}

/* Handlers. */

/* The `arg` of a fault handler that adds each fault to `findings`, with one severity. */
struct sink {
    struct findings *findings;
    enum severity severity;
};

static void add_fault(void *arg, const struct fault *fault)
{
    const struct sink *sink = arg;
    findings_add(sink->findings, sink->severity, fault, 0);
}

#define HANDLER(findings, severity)                                                                \
    (&(const struct fault_handler){add_fault, &(struct sink){findings, severity}})

static enum severity at_most_warning(enum severity severity)
{
    return severity == SEVERITY_ERROR ? SEVERITY_WARNING : severity;
}

/* Unknown and repeated fields. */

/* Whether it was read from a cluster, as by `kubectl get -o yaml`. */
static bool is_dump(const json_t *manifest)
{
    return *cor_uid(manifest);
}

static void prune(const struct crd *crd, json_t *object, const json_t *stored,
                  const struct fault_handler *handler)
{
    schema_prune(crd->schema, object, stored, NULL, handler);
    object_meta_prune(object, stored, handler);
}

/*
 * A dump's status was written by a controller, whose CRD may have more fields than ours. So the
 * status is pruned separately, and its unknown fields are only warnings.
 */
static void prune_status(const struct crd *crd, json_t *object, const json_t *stored,
                         const struct fault_handler *handler)
{
    schema_prune(schema_member(crd->schema, "status"), cor_edit(object, "status"),
                 cor_get(stored, "status"), PATH_FIELD(NULL, "status"), handler);
}

/* Turns what is left of `steps` into a path that continues `path`, and reports that. */
static void add_repeat_at(const struct sink *sink, const json_t *steps, size_t next,
                          const struct field_path *path, size_t line)
{
    const json_t *step = cor_at(steps, next);
    if (step)
        add_repeat_at(
            sink, steps, next + 1,
            &(struct field_path){path, cor_as_str(step), (size_t)cor_as_int(step, 0), false}, line);
    else
        findings_add(sink->findings, sink->severity,
                     &(struct fault){path, .problem = " is given twice"}, line);
}

static void add_repeat(void *sink, const json_t *steps, size_t line)
{
    add_repeat_at(sink, steps, 0, NULL, line);
}

static void check_fields(struct findings *findings, enum severity severity, const struct crd *crd,
                         const json_t *stored)
{
    json_auto_t *copy = cor_copy(findings->manifest);
    if (is_dump(copy))
        prune_status(crd, copy, stored, HANDLER(findings, at_most_warning(severity)));
    prune(crd, copy, stored, HANDLER(findings, severity));
    templates_report_unknown(copy, HANDLER(findings, at_most_warning(severity)));

    /* The server would refuse a repeated key, but kubectl sends it only the last. */
    cor_lines_each_repeat(origin_lines(findings->origin), findings->origin->index, add_repeat,
                          &(struct sink){findings, at_most_warning(severity)});
}

/* Values. */

static void check_values(struct findings *findings, const struct crd *crd, const json_t *applied,
                         const json_t *stored)
{
    json_auto_t *object = cor_copy(applied);
    json_auto_t *old = cor_copy(stored);
    if (crd->has_status)
        cor_set(object, cor_get(old, "status"), "status");
    schema_default(crd->schema, object);
    schema_default(crd->schema, old);
    object_meta_check(object, HANDLER(findings, SEVERITY_ERROR));
    schema_check(crd->schema, object, old, NULL, HANDLER(findings, SEVERITY_ERROR));
}

/* Objects of other kinds. */

static void report_near_miss(struct findings *findings, const char *field, const json_t *known)
{
    const char *text = cor_get_str_or(findings->manifest, "", field);
    const struct fault fault = {PATH_FIELD(NULL, field), " is not known", text, known};
    if (nearest_spelling(&fault))
        findings_add(findings, SEVERITY_ERROR, &fault, 0);
}

/*
 * With a typo in its kind or apiVersion, one of our objects would pass for another project's, and
 * go unchecked.
 */
static void check_type(struct findings *findings)
{
    json_auto_t *kinds = cor_array_new();
    json_auto_t *api_versions = cor_array_new();
    for (const struct crd *crd = shipped_crds; crd->api_version; crd++) {
        if (cor_is(findings->manifest, crd->api_version, "apiVersion"))
            cor_push(kinds, cor_str_new(crd->kind));
        if (cor_is(findings->manifest, crd->kind, "kind"))
            cor_push(api_versions, cor_str_new(crd->api_version));
    }
    report_near_miss(findings, "kind", kinds);
    report_near_miss(findings, "apiVersion", api_versions);
}

/*
 * A dumped workload is not checked for unknown fields. A server has stored them, so it knows them,
 * even if it is newer than our tables.
 */
static void check_other_kind(struct findings *findings, enum severity severity)
{
    check_type(findings);
    if (!is_dump(findings->manifest))
        templates_report_unknown(findings->manifest, HANDLER(findings, at_most_warning(severity)));
}

/* The hooks. */

static bool is_reconciled_by(const struct cor_controller *const *controllers, const json_t *object)
{
    while (*controllers && !cor_is_kind(object, (*controllers)->primary->kind))
        controllers++;
    return *controllers != NULL;
}

/* Whether --controllers leaves out the controller that reconciles it. */
static bool is_left_out(const struct cor_invocation *invocation, const json_t *manifest)
{
    return is_reconciled_by(invocation->program->controllers, manifest) &&
           !is_reconciled_by(invocation->controllers, manifest);
}

static void note_file(struct cor_validator *hooks, const char *source, struct cor_buf *text,
                      const json_t *manifests)
{
    origins_add_file(&validator_of(hooks)->origins, source, text, manifests);
}

/* Also reports unknown fields: a misspelt `name` may be why the reader found no name. */
static void refuse(struct cor_validator *hooks, const json_t *manifest, const struct cor_error *why)
{
    struct validator *validator = validator_of(hooks);
    struct findings findings = {manifest, .origin = origin_of(&validator->origins, manifest)};
    findings_add_error(&findings, why->message);
    if (crd_of(manifest))
        check_fields(&findings, validator->field_severity, crd_of(manifest), NULL);
    findings_flush(&findings);
    hooks->refusals++;
}

static bool admit(struct cor_validator *hooks, const json_t *manifest, json_t *applied,
                  const json_t *stored)
{
    struct validator *validator = validator_of(hooks);
    if (is_left_out(validator->invocation, manifest))
        return true;

    struct findings findings = {manifest, .origin = origin_of(&validator->origins, manifest)};
    const struct crd *crd = crd_of(manifest);
    if (crd) {
        check_fields(&findings, validator->field_severity, crd, stored);
        prune(crd, applied, stored, HANDLER(&findings, SEVERITY_IGNORED));
        check_values(&findings, crd, applied, stored);
    } else {
        check_other_kind(&findings, validator->field_severity);
    }
    bool is_refused = findings_flush(&findings);
    hooks->refusals += is_refused;
    return !is_refused;
}

struct cor_validator *validator_new(const struct cor_invocation *invocation)
{
    struct validator *validator = cor_alloc(sizeof *validator);
    validator->hooks = (struct cor_validator){note_file, refuse, admit, .refusals = 0};
    validator->field_severity = severities[cor_args_choice(invocation->args, &validate_flag)];
    validator->invocation = invocation;
    return &validator->hooks;
}

void validator_free(struct cor_validator *validator)
{
    if (!validator)
        return;
    origins_release(&validator_of(validator)->origins);
    free(validator);
}
