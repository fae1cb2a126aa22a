#include "fake/response.h"

#include "base/text.h"

void cor_answer_json(struct cor_answer *answer, int status, const json_t *body)
{
    answer->status = status;
    cor_json_write(&answer->body, body);
}

json_t *cor_refusal_new(int status, const char *reason, const char *message)
{
    json_t *refusal = cor_object_new();
    cor_set_str(refusal, "v1", "apiVersion");
    cor_set_str(refusal, "Status", "kind");
    cor_set_str(refusal, "Failure", "status");
    cor_set_int(refusal, status, "code");
    cor_set_str(refusal, reason, "reason");
    cor_set_str(refusal, message, "message");
    return refusal;
}

bool cor_answer_refuse(struct cor_answer *answer, int status, const char *reason,
                       const char *format, ...)
{
    cor_auto_buf message = {0};
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(&message, format, args);
    va_end(args);

    json_auto_t *refusal = cor_refusal_new(status, reason, cor_buf_str(&message));
    cor_answer_json(answer, status, refusal);
    return false;
}

bool cor_answer_invalid(struct cor_answer *answer, const char *name, const char *field,
                        const char *cause)
{
    json_t *entry = cor_object_new();
    cor_set_str(entry, "FieldValueInvalid", "reason");
    cor_set_str(entry, field, "field");
    cor_set_str(entry, cause, "message");

    cor_auto_free char *message = cor_format("\"%s\" is invalid: %s: %s", name, field, cause);
    json_auto_t *refusal = cor_refusal_new(422, "Invalid", message);
    cor_push(refusal, entry, "details", "causes");
    cor_answer_json(answer, 422, refusal);
    return false;
}

const char *cor_usual_reason(int status)
{
    static const struct {
        int status;
        const char *reason;
    } reasons[] = {
        {400, "BadRequest"},      {401, "Unauthorized"},  {403, "Forbidden"},
        {404, "NotFound"},        {409, "Conflict"},      {422, "Invalid"},
        {429, "TooManyRequests"}, {500, "InternalError"}, {503, "ServiceUnavailable"},
        {504, "Timeout"},
    };
    for (size_t i = 0; i < COR_COUNT(reasons); i++) {
        if (reasons[i].status == status)
            return reasons[i].reason;
    }
    return "";
}
