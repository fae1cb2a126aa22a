/* One write of a plan, ready to send, and then what became of it. */
#include "controller/plan.h"

#include "base/self.h"
#include "external/request.h"

#include <stdlib.h>
#include <string.h>

/* A plan may hold thousands of bodies, so each gets no more memory than its text needs. */
static void write_body(struct cor_step *step, const json_t *body)
{
    struct cor_buf text = {0};
    cor_json_write(&text, body);
    step->body_len = text.len;
    step->body = cor_resize(cor_buf_take(&text), step->body_len + 1, 1);
}

struct cor_step *cor_step_new(enum cor_verb verb, const struct cor_source *source,
                              const json_t *object, const json_t *body, const char *why)
{
    struct cor_step *step = cor_alloc(sizeof *step);
    *step = (struct cor_step){
        .verb = verb,
        .source = source,
        .api_version = cor_str_copy(cor_get_str_or(object, "", "apiVersion")),
        .ns = cor_str_copy(cor_namespace(object)),
        .name = cor_str_copy(cor_name(object)),
        .uid = cor_str_copy(cor_uid(object)),
        .resource_version = cor_str_copy(cor_resource_version(object)),
        .why = cor_str_copy(why),
    };
    step->outcome = (struct cor_outcome){
        .group = "",
        .kind = source ? source->watch->kind : NULL,
        .name = step->name,
        .result = COR_SKIPPED,
        .message = "",
    };
    if (body)
        write_body(step, body);
    return step;
}

struct cor_step *cor_external_step_new(struct cor_external_request *request, const char *why)
{
    struct cor_step *step = cor_step_new(COR_VERB_SEND, NULL, NULL, NULL, why);
    step->external.request = request;
    free(step->name);
    step->outcome.name = step->name = cor_format("%s '%s'", request->method, request->endpoint.url);
    return step;
}

void cor_step_free(struct cor_step *step)
{
    if (!step)
        return;
    free(step->api_version);
    free(step->ns);
    free(step->name);
    free(step->uid);
    free(step->resource_version);
    free(step->body);
    free(step->why);
    free(step->apply.field_manager);
    cor_intent_release(&step->intent);
    cor_external_request_free(step->external.request);
    free(step->fields);
    cor_entry_free(step->reply);
    free(step->message);
    json_decref((json_t *)step->outcome.unknown_fields);
    json_decref((json_t *)step->outcome.reply);
    free(step);
}

void cor_set_preconditions(json_t *patch, const json_t *object, const char *version)
{
    cor_set_str(patch, cor_uid(object), "metadata", "uid");
    cor_set_str(patch, version, "metadata", "resourceVersion");
}

struct cor_key cor_step_key(const struct cor_step *step)
{
    return (struct cor_key){step->ns, step->name};
}

bool cor_step_is_write(const struct cor_step *step)
{
    return step->source && step->verb != COR_VERB_DRY_RUN;
}

const char *cor_step_field_manager(const struct cor_step *step)
{
    return step->apply.field_manager ?: step->source->field_manager ?: cor_self_name();
}

void cor_step_succeed(struct cor_step *step)
{
    step->outcome.result = COR_DONE;
}

/*
 * Hides the random end of a generated name in a failure. The message goes into the status, which
 * would otherwise differ, and be written, after every attempt.
 */
static void mask_suffix(char *message, const char *name)
{
    size_t len = strlen(name);
    for (char *at = message; (at = strstr(at, name)); at += len)
        memset(at + len - COR_NAME_SUFFIX_LEN, '*', COR_NAME_SUFFIX_LEN);
}

void cor_step_fail(struct cor_step *step, const struct cor_error *err, bool was_answered)
{
    step->code = err->code;
    step->message = cor_str_copy(err->message);
    if (step->suffix) {
        mask_suffix(step->message, step->name);
        memset(strchr(step->name, '\0') - COR_NAME_SUFFIX_LEN, '*', COR_NAME_SUFFIX_LEN);
    }
    bool is_quiet = step->code == COR_E_CONFLICT || step->code == COR_E_PENDING || !was_answered;
    if (!is_quiet)
        cor_step_report_failure(step);
}

void cor_step_report_failure(struct cor_step *step)
{
    step->outcome.result = COR_FAILED;
    step->outcome.code = step->code;
    step->outcome.message = step->message;
}

bool cor_step_failed_quietly(const struct cor_step *step)
{
    return step->code != COR_OK && step->outcome.result != COR_FAILED;
}
