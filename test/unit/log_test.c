#include "support/test.h"

#include "base/log.h"
#include "base/log_writer.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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

START_TEST(reports_dropped_lines_at_any_level)
{
    int ends[2];
    int real = dup(STDERR_FILENO);
    ck_assert_int_eq(pipe2(ends, O_NONBLOCK), 0);
    dup2(ends[1], STDERR_FILENO);
    cor_auto(cor_loop) loop = cor_loop_simulated_new(1, 0);
    cor_log_configure(COR_LOG_ERROR, COR_LOG_TEXT);
    cor_log_attach(loop);

    cor_auto_free char *filler = cor_format("%0*d", 4 * COR_LOG_QUEUE_LIMIT, 0);
    cor_log_error("fills the queue", "with", filler);
    cor_log_error("lost");
    cor_log_error("lost");

    cor_auto_buf text = {0};
    static char chunk[1 << 16];
    for (ssize_t len; (len = read(ends[0], chunk, sizeof chunk)) > 0; cor_loop_advance(loop, 100))
        cor_buf_add(&text, chunk, (size_t)len);
    cor_log_detach();
    dup2(real, STDERR_FILENO);

    const char *second = strchr(cor_buf_str(&text), '\n') + 1;
    ck_assert_str_eq(second + strlen(time_shape), " WARN dropped log lines count=2\n");
}

void add_tests(TCase *tests)
{
    add_table_test(tests, writes_one_line_of_text, values);
    add_table_test(tests, writes_one_line_of_json, values);
    tcase_add_test(tests, reports_dropped_lines_at_any_level);
}
