#include "printer.h"

#include "base/text.h"
#include "json/yaml.h"

#include <string.h>

enum {
    GAP = 3,
    MOST_IN_A_CELL = 3,
};

static void write_value(struct cor_buf *cell, const json_t *value)
{
    switch (cor_type_of(value)) {
    case COR_BOOL:
        cor_buf_add_str(cell, cor_as_bool(value, false) ? "yes" : "no");
        break;
    case COR_INT:
        cor_json_write(cell, value);
        break;
    case COR_ARRAY:
        cor_each (item, value) {
            cor_buf_separate(cell, ",");
            write_value(cell, item);
        }
        break;
    default:
        cor_buf_add_str(cell, cor_as_str(value) ?: "");
    }
}

static void write_fraction(struct cor_buf *cell, const struct column *column, const json_t *record)
{
    if (cor_has(record, column->key))
        cor_buf_printf(cell, "%lld/%lld", (long long)cor_get_int(record, 0, column->key),
                       (long long)cor_get_int(record, 0, column->out_of));
    else
        cor_buf_add_str(cell, "unknown");
}

/* A NULL record stands for the line of titles. */
static char *cell_new(const struct column *column, const json_t *record)
{
    cor_auto_buf raw = {0};
    if (!record)
        cor_buf_add_str(&raw, column->title);
    else if (column->write)
        column->write(&raw, record, column->key);
    else if (column->out_of)
        write_fraction(&raw, column, record);
    else
        write_value(&raw, cor_get(record, column->key));

    struct cor_buf cell = {0};
    cor_buf_add_printable(&cell, raw.len ? raw.data : "-");
    return cor_buf_take(&cell);
}

/* In characters. */
static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += !cor_utf8_is_continuation(*text);
    return width;
}

static size_t column_width(const struct column *column, const json_t *records)
{
    size_t widest = width_of(column->title);
    cor_each (record, records) {
        cor_auto_free char *cell = cell_new(column, record);
        if (width_of(cell) > widest)
            widest = width_of(cell);
    }
    return widest;
}

static void write_line(struct cor_buf *out, struct table table, const size_t *widths,
                       const json_t *record)
{
    size_t padding = table.is_indented ? 2 : 0;
    for (size_t i = 0; table.columns[i].title; i++) {
        if (table.columns[i].is_wide && !table.is_wide)
            continue;
        cor_auto_free char *cell = cell_new(&table.columns[i], record);
        cor_buf_printf(out, "%*s%s", (int)padding, "", cell);
        padding = widths[i] - width_of(cell) + GAP;
    }
    cor_buf_add_char(out, '\n');
}

void table_write(struct cor_buf *out, struct table table, const json_t *records)
{
    size_t count = 0;
    while (table.columns[count].title)
        count++;
    cor_auto_free size_t *widths = cor_alloc(count * sizeof *widths);
    for (size_t i = 0; i < count; i++)
        widths[i] = column_width(&table.columns[i], records);

    write_line(out, table, widths, NULL);
    cor_each (record, records)
        write_line(out, table, widths, record);
}

void table_write_fields(struct cor_buf *out, const struct column *columns, const json_t *record)
{
    size_t widest = 0;
    for (const struct column *column = columns; column->title; column++) {
        if (strlen(column->title) > widest)
            widest = strlen(column->title);
    }
    for (const struct column *column = columns; column->title; column++) {
        cor_auto_free char *cell = cell_new(column, record);
        cor_buf_printf(out, "%s:  %*s%s\n", column->title, (int)(widest - strlen(column->title)),
                       "", cell);
    }
}

void table_write_section(struct cor_buf *out, const char *title, const struct column *columns,
                         const json_t *records)
{
    if (!cor_len(records))
        return;
    cor_buf_printf(out, "%s:\n", title);
    table_write(out, (struct table){.columns = columns, .is_indented = true}, records);
}

void column_mebibytes(struct cor_buf *cell, const json_t *record, const char *key)
{
    cor_buf_printf(cell, "%lldMi", (long long)cor_get_int(record, 0, key) >> 20);
}

void cell_add_first_few(struct cor_buf *cell, const json_t *items)
{
    for (size_t i = 0; i < cor_len(items) && i < MOST_IN_A_CELL; i++) {
        cor_buf_separate(cell, ",");
        write_value(cell, cor_at(items, i));
    }
    if (cor_len(items) > MOST_IN_A_CELL)
        cor_buf_printf(cell, ",+%zu", cor_len(items) - MOST_IN_A_CELL);
}

void column_first_few(struct cor_buf *cell, const json_t *record, const char *key)
{
    cell_add_first_few(cell, cor_get(record, key));
}

void table_write_warnings(struct cor_buf *out, const json_t *record)
{
    static const struct column columns[] = {
        {"REASON", .key = "reason"},
        {"MESSAGE", .key = "message"},
        {0},
    };
    table_write_section(out, "Warnings", columns, cor_get(record, "warnings"));
}

void write_structured(struct cor_buf *out, const json_t *value, const char *format)
{
    if (cor_str_equal(format, "yaml")) {
        cor_yaml_write(out, value);
    } else {
        cor_json_write(out, value);
        cor_buf_add_char(out, '\n');
    }
}
