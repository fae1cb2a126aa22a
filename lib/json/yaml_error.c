#include "json/yaml_error.h"

#include "json/spaces.h"
#include "json/yaml_event.h"

#include <string.h>

enum {
    LINE_START_BYTES = 4096 /* as far as a line is searched for a stray space */
};

struct failure {
    const yaml_parser_t *parser;
    const char *text;
    size_t len;
    size_t last_line;
    struct cor_place place;
    struct cor_error *err;
};

static bool is_utf16(const struct failure *failure)
{
    return failure->parser->encoding != YAML_UTF8_ENCODING;
}

/* For bytes that are not text, libyaml gives only an offset. */
static struct cor_place place_of_offset(const struct failure *failure, size_t offset)
{
    struct cor_place place = {1, 1};
    if (!is_utf16(failure)) {
        cor_place_advance(&place, failure->text, offset);
        return place;
    }
    const char *newline = failure->parser->encoding == YAML_UTF16LE_ENCODING ? "\n\0" : "\0\n";
    for (size_t at = 2; at + 2 <= offset; at += 2)
        cor_place_advance(&place, memcmp(failure->text + at, newline, 2) == 0 ? "\n" : " ", 1);
    return place;
}

static bool fail_to_decode(struct failure *failure, const char *problem)
{
    const yaml_parser_t *parser = failure->parser;
    failure->place = place_of_offset(failure, parser->problem_offset);
    if (!strstr(problem, "control characters"))
        return cor_fail(failure->err, COR_E_INVALID, "%s; save the file as UTF-8", problem);
    if (parser->problem_value == 0)
        return cor_fail(failure->err, COR_E_INVALID, "found a NUL; save the file as UTF-8 text");
    return cor_fail(failure->err, COR_E_INVALID, "found the control character U+%04X",
                    parser->problem_value);
}

/* libyaml skips a byte order mark inside the text, but its line then counts as indented. */
static bool go_back_to_stray_mark(struct failure *failure)
{
    const char *found = memmem(failure->text, failure->len, "\n\xef\xbb\xbf", 4);
    if (!found)
        return false;
    struct cor_place place = place_of_offset(failure, (size_t)(found + 1 - failure->text));
    if (place.line > failure->place.line)
        return false;
    failure->place = place;
    return true;
}

/* Adds a unit of UTF-16 as UTF-8. A surrogate gives no valid character, but still one column. */
static void add_utf16_unit(struct cor_buf *out, unsigned unit)
{
    if (unit < 0x80)
        cor_buf_add_char(out, (char)unit);
    else if (unit < 0x800)
        cor_buf_printf(out, "%c%c", 0xc0 | unit >> 6, 0x80 | (unit & 0x3f));
    else if ((unit & 0xfc00) != 0xdc00)
        cor_buf_printf(out, "%c%c%c", 0xe0 | unit >> 12, 0x80 | (unit >> 6 & 0x3f),
                       0x80 | (unit & 0x3f));
}

/* Puts the start of the line at `offset` in `line`, as UTF-8. Returns the offset of the next. */
static size_t copy_line(const struct failure *failure, size_t offset, struct cor_buf *line)
{
    const unsigned char *bytes = (const unsigned char *)failure->text;
    size_t width = is_utf16(failure) ? 2 : 1;
    size_t low = failure->parser->encoding == YAML_UTF16BE_ENCODING;
    cor_buf_truncate(line, 0);
    for (; offset + width <= failure->len; offset += width) {
        unsigned unit = bytes[offset + low] | (width == 2 ? 256U * bytes[offset + !low] : 0);
        if (unit == '\n')
            return offset + width;
        if (line->len < LINE_START_BYTES && width == 2)
            add_utf16_unit(line, unit);
        else if (line->len < LINE_START_BYTES)
            cor_buf_add_char(line, (char)unit);
    }
    return failure->len;
}

/* A stray space can cause a syntax error on a later line, so search from the last good event on. */
static bool blame_stray_space(struct failure *failure)
{
    cor_auto_buf line = {0};
    size_t offset = is_utf16(failure) ? 2 : cor_utf8_mark_len(failure->text, failure->len);
    for (size_t number = 1; number <= failure->place.line; number++) {
        offset = copy_line(failure, offset, &line);
        const char *text = cor_buf_str(&line);
        const char *space = number >= failure->last_line ? cor_stray_space_in_line(text) : NULL;
        if (space) {
            failure->place = (struct cor_place){number, 1};
            cor_place_advance(&failure->place, text, (size_t)(space - text));
            cor_fail_for_stray_space(failure->err, space);
            return true;
        }
    }
    return false;
}

static bool explain(struct failure *failure)
{
    const yaml_parser_t *parser = failure->parser;
    const char *problem = parser->problem ?: "out of memory";
    if (parser->error == YAML_READER_ERROR)
        return fail_to_decode(failure, problem);

    failure->place = cor_place_of(parser->problem_mark);
    if (go_back_to_stray_mark(failure))
        return cor_fail(failure->err, COR_E_INVALID,
                        "found a byte order mark, as where files were joined; remove it");
    if (blame_stray_space(failure))
        return false;
    if (strstr(problem, "cannot start any token"))
        return cor_fail(failure->err, COR_E_INVALID,
                        "found a tab or a reserved character; indent with spaces, and quote text "
                        "that starts with '@', '`' or '%%'");

    /* JSON allows both: an escaped surrogate, and one object straight after another. */
    if (is_utf16(failure) && (strstr(problem, "Unicode") || strstr(problem, "<document start>")))
        return cor_fail(failure->err, COR_E_INVALID, "%s; if this is JSON, save it as UTF-8",
                        problem);

    size_t context_line = cor_place_of(parser->context_mark).line;
    if (!parser->context || context_line == failure->place.line)
        return cor_fail(failure->err, COR_E_INVALID, "%s", problem);
    return cor_fail(failure->err, COR_E_INVALID, "%s %s from line %zu", problem, parser->context,
                    context_line);
}

struct cor_place cor_yaml_explain(const yaml_parser_t *parser, struct cor_span text,
                                  size_t last_line, struct cor_error *err)
{
    struct failure failure = {parser, text.data, text.len, last_line, .err = err};
    explain(&failure);
    return failure.place;
}
