#include "support/test.h"

#include "base/log.h"

#include <errno.h>
#include <stdlib.h>

char *quoted_new(const char *text)
{
    char *quoted = cor_str_copy(text);
    for (char *c = quoted; (c = strchr(c, '\''));)
        *c = '"';
    return quoted;
}

json_t *json_of(const char *text)
{
    cor_auto_free char *quoted = quoted_new(text);
    struct cor_error err;
    json_t *json = cor_json_parse(quoted, strlen(quoted), &err);
    ck_assert_msg(json, "malformed JSON in a test: %s: %s", err.message, text);
    return json;
}

void assert_json_at(const char *file, int line, const json_t *actual, const char *expected)
{
    json_auto_t *wanted = json_of(expected);
    cor_auto_buf got = {0};
    cor_auto_buf want = {0};
    cor_json_write(&got, actual);
    cor_json_write(&want, wanted);
    ck_assert_msg(cor_equal(actual, wanted), "%s:%d:\n got %s\nwant %s", file, line, got.data,
                  want.data);
}

int main(void)
{
    cor_log_configure(getenv("TEST_LOG") ? COR_LOG_DEBUG : COR_LOG_NONE, COR_LOG_TEXT);
    check_set_max_msg_size(1 << 20);

    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 120);
    add_tests(tests);
    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
