#include "support/test.h"

#include "base/log.h"

#include <stdio.h>
#include <stdlib.h>

static char *logged_new(enum cor_log_format format, const char *value)
{
    char *text;
    size_t len;
    FILE *real = stderr;
    stderr = open_memstream(&text, &len);
    cor_log_configure(COR_LOG_WARN, format);
    cor_log_info("too low");
    cor_log_warn("went wrong", "absent", NULL, "why", value);
    fclose(stderr);
    stderr = real;
    return text;
}

static const struct {
    const char *value;
    const char *text;
    const char *json;
} values[] = {
    {"plain", "plain", "\"plain\""},
    {"", "\"\"", "\"\""},
    {"a b=\"c\\\"", "\"a b=\\\"c\\\\\\\"\"", "\"a b=\\\"c\\\\\\\"\""},
    {"\n\x1b\xff", "\\n\\x1b\\xff", "\"\\n\\u001b\xef\xbf\xbd\""},
};

static const char time_shape[] = "2026-01-02T03:04:05.678Z";

START_TEST(writes_one_line_of_text)
{
    cor_auto_free char *line = logged_new(COR_LOG_TEXT, values[_i].value);
    cor_auto_free char *rest = cor_format(" WARN went wrong why=%s\n", values[_i].text);
    ck_assert_str_eq(line + strlen(time_shape), rest);
}

START_TEST(writes_one_line_of_json)
{
    cor_auto_free char *line = logged_new(COR_LOG_JSON, values[_i].value);
    cor_auto_free char *rest =
        cor_format("\",\"level\":\"warn\",\"msg\":\"went wrong\",\"why\":%s}\n", values[_i].json);
    ck_assert_str_eq(line + strlen("{\"time\":\"") + strlen(time_shape), rest);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, writes_one_line_of_text, values);
    add_table_test(tests, writes_one_line_of_json, values);
}
