#include "client/status.h"

#include "base/log.h"
#include "base/text.h"
#include "json/span.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXCERPT_LIMIT = 200,
    WARNING_LIMIT = 1024,
    MOST_WARNINGS = 256,
};

static int code_of(struct cor_span status)
{
    struct cor_span code = cor_span_get(status, "code");
    char digits[4] = "";
    if (code.len == sizeof digits - 1)
        memcpy(digits, code.data, code.len);
    return (int)strtol(digits, NULL, 10);
}

static bool has_cause(struct cor_span status, const char *member, const char *value)
{
    struct cor_span causes = cor_span_get(cor_span_get(status, "details"), "causes");
    return cor_span_holds(causes, member, value);
}

/* Wording can change between releases, so this is only for errors that may come without a cause. */
static bool says(struct cor_span status, const char *words)
{
    cor_auto_free char *message = cor_span_str_new(cor_span_get(status, "message"));
    return message && strstr(message, words);
}

static bool is_version_too_large(struct cor_span status)
{
    return has_cause(status, "reason", "ResourceVersionTooLarge") ||
           says(status, "Too large resource version");
}

static enum cor_code meaning_of(int http_status, struct cor_span status)
{
    switch (http_status) {
    case 401:
        return COR_E_UNAUTHORIZED;
    case 403:
        return has_cause(status, "reason", "NamespaceTerminating") ? COR_E_NAMESPACE_TERMINATING
                                                                   : COR_E_FORBIDDEN;
    case 404:
        return COR_E_NOT_FOUND;
    case 408:
        return COR_E_UNAVAILABLE;
    case 409:
        if (has_cause(status, "reason", "FieldManagerConflict"))
            return COR_E_NOT_OURS;
        return cor_span_is(cor_span_get(status, "reason"), "AlreadyExists") ? COR_E_ALREADY_EXISTS
                                                                            : COR_E_CONFLICT;
    case 410:
        return COR_E_EXPIRED;
    case 422:
        return has_cause(status, "field", "metadata.uid") ? COR_E_CONFLICT : COR_E_REJECTED;
    case 429:
        return COR_E_THROTTLED;
    case 500: /* also the answer to an apply that does not fit the kind's schema */
        return says(status, "failed to create typed patch") ? COR_E_REJECTED : COR_E_UNAVAILABLE;
    case 504:
        return is_version_too_large(status) ? COR_E_EXPIRED : COR_E_UNAVAILABLE;
    default:
        return http_status >= 300 && http_status < 500 ? COR_E_REJECTED : COR_E_UNAVAILABLE;
    }
}

/* The start of the first line, if the body is prose and not markup or binary. */
static void add_excerpt(struct cor_buf *message, const char *body, size_t len)
{
    size_t plain = 0;
    while (plain < len && plain < EXCERPT_LIMIT && isprint((unsigned char)body[plain]))
        plain++;
    if (plain > 0 && isalnum((unsigned char)body[0]))
        cor_buf_printf(message, ": %.*s", (int)plain, body);
}

/* A patch that does not decode is refused with the whole patched object, Secret data included. */
static void drop_quoted_object(struct cor_buf *message)
{
    const char *cause = "";
    for (const char *at = cor_buf_str(message); (at = strstr(at, "\": ")); at++)
        cause = at + 1;
    cor_auto_free char *plain = cor_format("the patched object is malformed%s", cause);
    cor_buf_truncate(message, 0);
    cor_buf_add_str(message, plain);
}

void cor_status_decode(int http_status, const char *body, size_t len, struct cor_error *err)
{
    struct cor_span status = cor_span_of(body, len);
    int code = http_status ?: code_of(status);

    cor_auto_buf message = {0};
    cor_span_add_str(&message, cor_span_get(status, "message"));
    if (has_cause(status, "field", "patch"))
        drop_quoted_object(&message);
    if (!message.len && code) {
        cor_buf_printf(&message, "HTTP status %d", code);
        add_excerpt(&message, body, len);
    }
    cor_fail(err, meaning_of(code, status), "%s",
             message.len ? message.data : "the server reported an error without a cause");
}

bool cor_status_is_race(const struct cor_error *err)
{
    return err->code == COR_E_CONFLICT || err->code == COR_E_ALREADY_EXISTS;
}

/* Warning headers. */

static void add_unquoted(struct cor_buf *text, const char *quoted)
{
    for (const char *c = quoted + 1; *c && *c != '"' && text->len < WARNING_LIMIT; c++) {
        if (*c == '\\' && c[1])
            c++;
        cor_buf_add_char(text, *c);
    }
}

char *cor_warning_text_new(const char *header)
{
    cor_auto_buf text = {0};
    const char *quoted = strchr(header, '"');
    if (quoted && cor_starts_with(header, "299 "))
        add_unquoted(&text, quoted);
    return text.len > 0 ? cor_buf_take(&text) : NULL;
}

bool cor_warnings_log(json_t *logged, const char *text)
{
    if (cor_has(logged, text))
        return false;
    cor_log_warn("the server sent a warning", "warning", text);

    if (cor_len(logged) == MOST_WARNINGS)
        json_object_clear(logged);
    cor_set_bool(logged, true, text);
    return true;
}

json_t *cor_warned_fields_new(const json_t *texts)
{
    json_auto_t *paths = cor_array_new();
    cor_each (text, texts) {
        if (!cor_starts_with(cor_as_str(text), "unknown field \""))
            continue;
        cor_auto_buf path = {0};
        add_unquoted(&path, strchr(cor_as_str(text), '"'));
        cor_push(paths, cor_str_new(cor_buf_str(&path)));
    }
    return cor_len(paths) > 0 ? cor_take(&paths) : NULL;
}
