#include "client/status.h"
#include "support/test.h"

#define CAUSE(member, value)                                                                       \
    "{\"message\":\"no\",\"details\":{\"causes\":[{},{\"" member "\":\"" value "\"}]}}"

static const struct {
    int http_status;
    enum cor_code code;
    const char *body;
    const char *message;
} refusals[] = {
    {302, COR_E_REJECTED, "", "HTTP status 302"},
    {400, COR_E_REJECTED, "{\"message\":\"a \\\"b\\\"\"}", "a \"b\""},
    {401, COR_E_UNAUTHORIZED, "{\"message\":\"Unauthorized\"}", "Unauthorized"},
    {403, COR_E_FORBIDDEN, "{\"message\":\"NamespaceTerminating\"}", "NamespaceTerminating"},
    {403, COR_E_NAMESPACE_TERMINATING, CAUSE("reason", "NamespaceTerminating"), "no"},
    {404, COR_E_NOT_FOUND, "404 page not found\n", "HTTP status 404: 404 page not found"},
    {408, COR_E_UNAVAILABLE, "", "HTTP status 408"},
    {409, COR_E_CONFLICT, "{\"reason\":\"Conflict\"}", "HTTP status 409"},
    {409, COR_E_ALREADY_EXISTS, "{\"reason\":\"AlreadyExists\"}", "HTTP status 409"},
    {409, COR_E_NOT_OURS, CAUSE("reason", "FieldManagerConflict"), "no"},
    {422, COR_E_REJECTED, CAUSE("field", "spec.replicas"), "no"},
    {422, COR_E_CONFLICT, CAUSE("field", "metadata.uid"), "no"},
    {422, COR_E_REJECTED,
     "{\"message\":\"patch: Invalid value: \\\"map[data:hunter2]\\\": illegal base64\","
     "\"details\":{\"causes\":[{\"field\":\"patch\"}]}}",
     "the patched object is malformed: illegal base64"},
    {429, COR_E_THROTTLED, "slow\x1b[31m", "HTTP status 429: slow"},
    {500, COR_E_UNAVAILABLE, "{\"code\":404,\"message\":\"cut", "HTTP status 500"},
    {500, COR_E_REJECTED, "{\"message\":\"failed to create typed patch object\"}",
     "failed to create typed patch object"},
    {502, COR_E_UNAVAILABLE, "<html>Bad Gateway</html>", "HTTP status 502"},
    {504, COR_E_UNAVAILABLE, "{\"message\":\"late\"}", "late"},
    {504, COR_E_EXPIRED, CAUSE("reason", "ResourceVersionTooLarge"), "no"},
    {0, COR_E_EXPIRED, "{\"code\":410,\"message\":\"too old\"}", "too old"},
    {0, COR_E_UNAVAILABLE, "{\"code\":4100}", "the server reported an error without a cause"},
};

START_TEST(a_refusal_has_a_code_and_a_message)
{
    struct cor_error err;
    cor_status_decode(refusals[_i].http_status, refusals[_i].body, strlen(refusals[_i].body), &err);
    ck_assert_int_eq(err.code, refusals[_i].code);
    ck_assert_str_eq(err.message, refusals[_i].message);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_refusal_has_a_code_and_a_message, refusals);
}
