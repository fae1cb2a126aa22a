#include "client/reply.h"
#include "support/test.h"

#include <string.h>

#define NEW "{\"metadata\":{\"name\":\"a\"}}"
#define AT(version) "{\"metadata\":{\"uid\":\"u\",\"resourceVersion\":\"" version "\"}}"

enum header {
    PRESENT,
    MISSING,    /* though earlier replies had it */
    NEVER_SEEN, /* a gateway removes it, or the proxy has been offline since we started */
};

static const struct {
    const char *method;
    int status;
    const char *body;
    enum header audit_id;
    bool stands;
} replies[] = {
    {"POST", 201, AT("8"), PRESENT, true},
    {"POST", 201, AT("8"), NEVER_SEEN, true},
    {"POST", 201, NEW, NEVER_SEEN, false},
    {"POST", 201, "{\"metadata\":{\"uid\":\"u\"}}", PRESENT, false},
    {"POST", 201, "{\"metadata\":{\"resourceVersion\":\"8\"}}", PRESENT, false},
    {"PUT", 200, AT("8"), NEVER_SEEN, true},
    {"PUT", 200, AT("7"), NEVER_SEEN, false},
    {"PUT", 200, AT("8"), MISSING, false},
    {"PATCH", 200, AT("7"), PRESENT, true},
    {"PATCH", 200, AT("7"), NEVER_SEEN, true},
    {"PATCH", 200, AT("7"), MISSING, false},
    {"PATCH", 200, "<html>", NEVER_SEEN, false},
    {"PATCH", 400, "", PRESENT, true},
    {"PATCH", 400, "", MISSING, false},
    {"PATCH", 413, "", MISSING, true},
    {"GET", 200, AT("7"), MISSING, false},
    {"GET", 404, "", PRESENT, true},
    {"GET", 404, "", MISSING, false},
    {"DELETE", 200, "{\"kind\":\"Status\"}", PRESENT, true},
    {"DELETE", 403, "", MISSING, true},
};

START_TEST(only_the_servers_own_word_stands)
{
    struct cor_request request = {replies[_i].method, .body = AT("7"), .body_len = strlen(AT("7"))};
    struct cor_response response = {
        .status = replies[_i].status,
        .body = replies[_i].body,
        .body_len = strlen(replies[_i].body),
        .has_audit_id = replies[_i].audit_id == PRESENT,
    };
    struct cor_error err = {0};
    bool stands = cor_reply_check(&request, &response, replies[_i].audit_id != NEVER_SEEN, &err);
    ck_assert_int_eq(stands, replies[_i].stands);
    ck_assert_int_eq(err.code, stands ? COR_OK : COR_E_UNAVAILABLE);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, only_the_servers_own_word_stands, replies);
}
