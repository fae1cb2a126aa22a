/* The input as the body of an error response, and as a Warning header. jansson is the reference. */
#include "client/status.h"
#include "support/target.h"

#include "base/text.h"

#include <string.h>

static const int http_statuses[] = {0, 302, 400, 401, 403, 404, 409, 410, 422, 429, 500, 502, 504};

static bool has_cause(const json_t *status, const char *member, const char *value)
{
    return cor_find(cor_get_array(status, "details", "causes"), member, value);
}

/* A decision to retry or give up rests on these, so the body must not sway them. */
static void check_code(int http_status, const json_t *status, enum cor_code code)
{
    require(code != COR_OK, "an error response reads as success");
    require(!http_status || (code == COR_E_NOT_FOUND) == (http_status == 404),
            "%d gives the code %d", http_status, code);
    if (http_status == 403 && status)
        require((code == COR_E_NAMESPACE_TERMINATING) ==
                    has_cause(status, "reason", "NamespaceTerminating"),
                "a 403 gives the code %d", code);
}

static void check_message(const json_t *status, const char *got)
{
    json_auto_t *valid = json_string(got);
    require(*got && valid, "the message is empty or not UTF-8");

    const char *want = cor_get_str_or(status, "", "message");
    if (has_cause(status, "field", "patch")) {
        require(cor_starts_with(got, "the patched object is malformed"), "it quotes the object");
    } else if (*want) {
        struct cor_error plain;
        cor_fail(&plain, COR_E_REJECTED, "%s", want);
        require(cor_str_equal(got, plain.message), "'%s' is not the Status's message", got);
    }
}

static void check_warning(const char *header)
{
    cor_auto_free char *text = cor_warning_text_new(header);
    if (!text)
        return;
    require(*text && strlen(text) <= 1024 && cor_starts_with(header, "299 "),
            "'%s' is no warning of the server's", text);

    json_auto_t *texts = cor_array_new();
    cor_push(texts, cor_str_new(text));
    json_auto_t *fields = cor_warned_fields_new(texts);
    bool names_field = cor_len(texts) == 1 && cor_starts_with(text, "unknown field \"");
    require(cor_len(fields) == names_field, "'%s' gives %zu fields", text, cor_len(fields));
}

static void check(struct cor_span input)
{
    json_auto_t *status = strict_json_new(input);
    for (size_t i = 0; i < COR_COUNT(http_statuses); i++) {
        struct cor_error err;
        cor_status_decode(http_statuses[i], input.data, input.len, &err);
        check_code(http_statuses[i], status, err.code);
        check_message(status, err.message);
    }
    cor_auto_free char *header = input_text_new(input);
    check_warning(header);
}

static void add_seeds(json_t *seeds)
{
    const char *const *texts = COR_STRINGS(
        "{\"kind\":\"Status\",\"code\":410,\"reason\":\"Expired\",\"message\":\"too old\"}",
        "{\"code\":409,\"reason\":\"AlreadyExists\",\"message\":\"\\\"web\\\" exists \\u00e9\"}",
        "{\"code\":403,\"details\":{\"causes\":[{\"reason\":\"NamespaceTerminating\"}]}}",
        "{\"code\":409,\"details\":{\"causes\":[{\"reason\":\"FieldManagerConflict\"}]}}",
        "{\"message\":\"\\\"{}\\\": bad\",\"details\":{\"causes\":[{\"field\":\"patch\"}]}}",
        "{\"code\":504,\"message\":\"Too large resource version\"}", "upstream connect error\n",
        "<html>Bad Gateway</html>", "299 - \"unknown field \\\"spec.imagee\\\"\"");
    for (; *texts; texts++)
        cor_push(seeds, cor_str_new(*texts));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 50};
