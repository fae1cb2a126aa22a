#include "base/log.h"

#include "base/log_writer.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    DRAIN_MS = 2000
};

static enum cor_log_level lowest_level = COR_LOG_INFO;
static enum cor_log_format line_format = COR_LOG_TEXT;
static struct cor_log_writer *writer; /* while the log is attached to a loop */

void cor_log_configure(enum cor_log_level lowest, enum cor_log_format format)
{
    lowest_level = lowest;
    line_format = format;
}

static void add_time(struct cor_buf *line)
{
    struct timespec now;
    struct tm utc;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    cor_buf_printf(line, "%s.%03ldZ", seconds, now.tv_nsec / 1000000);
}

static void add_text_value(struct cor_buf *line, const char *value)
{
    cor_auto_buf escaped = {0};
    for (const char *c = value; *c; c++) {
        if (*c == '"' || *c == '\\')
            cor_buf_add_char(&escaped, '\\');
        cor_buf_add_char(&escaped, *c);
    }
    const char *quote = !*value || strpbrk(value, " \"=") ? "\"" : "";
    cor_buf_add_str(line, quote);
    cor_buf_add_printable(line, cor_buf_str(&escaped));
    cor_buf_add_str(line, quote);
}

static void add_text(struct cor_buf *line, enum cor_log_level level, const char *const *words)
{
    static const char *const names[] = {"DEBUG", "INFO", "WARN", "ERROR"};
    add_time(line);
    cor_buf_printf(line, " %s %s", names[level], words[0]);
    for (const char *const *field = words + 1; *field; field += 2) {
        if (field[1]) {
            cor_buf_printf(line, " %s=", field[0]);
            add_text_value(line, field[1]);
        }
    }
}

static void add_json_member(struct cor_buf *line, const char *name, const char *value)
{
    cor_auto_buf valid = {0};
    cor_buf_add_utf8(&valid, value, strlen(value));
    cor_buf_printf(line, ",\"%s\":", name);
    cor_buf_add_json_string(line, valid.data, valid.len);
}

static void add_json(struct cor_buf *line, enum cor_log_level level, const char *const *words)
{
    static const char *const names[] = {"debug", "info", "warn", "error"};
    cor_buf_add_str(line, "{\"time\":\"");
    add_time(line);
    cor_buf_printf(line, "\",\"level\":\"%s\"", names[level]);
    add_json_member(line, "msg", words[0]);
    for (const char *const *field = words + 1; *field; field += 2) {
        if (field[1])
            add_json_member(line, field[0], field[1]);
    }
    cor_buf_add_char(line, '}');
}

static void add_line(struct cor_buf *line, enum cor_log_level level, const char *const *words)
{
    if (line_format == COR_LOG_JSON)
        add_json(line, level, words);
    else
        add_text(line, level, words);
    cor_buf_add_char(line, '\n');
}

/* This line ignores the lowest level, since errors may be among the dropped lines. */
static void describe_gap(struct cor_buf *line, size_t dropped)
{
    cor_auto_free char *count = cor_format("%zu", dropped);
    add_line(line, COR_LOG_WARN, COR_STRINGS("dropped log lines", "count", count));
}

void cor_log_attach(struct cor_loop *loop)
{
    writer = cor_log_writer_new(loop, STDERR_FILENO, describe_gap);
}

void cor_log_detach(void)
{
    cor_log_writer_drain(writer, DRAIN_MS);
    cor_log_writer_free(cor_take(&writer));
}

void cor_log(enum cor_log_level level, const char *const *words)
{
    if (level < lowest_level)
        return;

    cor_auto_buf line = {0};
    add_line(&line, level, words);
    if (writer)
        cor_log_writer_add(writer, &line);
    else
        fwrite(line.data, 1, line.len, stderr);
}
