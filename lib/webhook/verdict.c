#include "webhook/verdict.h"

#include "base/text.h"
#include "webhook/admission_review.h"

#include <stdlib.h>

enum {
    MESSAGE_LIMIT = 10,
    DENIAL_BYTES = 4096,
    WARNING_BYTES = 256, /* the API server may cut a longer one */
};

struct cor_verdict *cor_verdict_new(void)
{
    struct cor_verdict *verdict = cor_alloc(sizeof *verdict);
    *verdict = (struct cor_verdict){cor_array_new(), cor_array_new()};
    return verdict;
}

void cor_verdict_free(struct cor_verdict *verdict)
{
    if (!verdict)
        return;
    json_decref(verdict->denials);
    json_decref(verdict->warnings);
    free(verdict);
}

/* Both sorts end up on a terminal, and the API server drops a warning with a control character. */
static void add(json_t *messages, const char *message, size_t limit)
{
    if (cor_len(messages) == MESSAGE_LIMIT)
        return;
    cor_auto_buf text = {0};
    cor_buf_add_printable(&text, message);
    cor_push(messages,
             cor_strn_new(cor_buf_str(&text), cor_utf8_prefix(cor_buf_str(&text), limit)));
}

void cor_verdict_deny(struct cor_verdict *verdict, const char *message)
{
    add(verdict->denials, message, DENIAL_BYTES);
}

void cor_verdict_warn(struct cor_verdict *verdict, const char *message)
{
    add(verdict->warnings, message, WARNING_BYTES);
}

static json_t *status_new(const json_t *denials)
{
    cor_auto_buf message = {0};
    cor_each (denial, denials) {
        cor_buf_separate(&message, "; ");
        cor_buf_add_str(&message, cor_as_str(denial));
    }
    json_t *status = cor_object_new();
    cor_set_str(status, "Failure", "status");
    cor_set_int(status, 400, "code");
    cor_set_str(status, "BadRequest", "reason");
    cor_set_str(status, cor_buf_str(&message), "message");
    return status;
}

void cor_verdict_write(struct cor_buf *out, const struct cor_verdict *verdict, const char *uid)
{
    bool is_allowed = cor_len(verdict->denials) == 0;
    json_auto_t *review = cor_object_new();
    cor_set_str(review, COR_REVIEW_API_VERSION, "apiVersion");
    cor_set_str(review, COR_REVIEW_KIND, "kind");
    cor_set_str(review, uid, "response", "uid");
    cor_set_bool(review, is_allowed, "response", "allowed");
    if (!is_allowed)
        cor_put(review, status_new(verdict->denials), "response", "status");
    if (cor_len(verdict->warnings) > 0)
        cor_set(review, verdict->warnings, "response", "warnings");
    cor_json_write(out, review);
}
