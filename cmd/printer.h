/* Records as tables like kubectl's, or as JSON or YAML. Tables escape control characters. */
#ifndef CMD_PRINTER_H
#define CMD_PRINTER_H

#include <coracle/json.h>

struct column {
    const char *title;
    const char *key; /* of the record's member that it shows */

    /*
     * Optional. Without it a truth value is "yes" or "no" and a list has commas. An empty cell is
     * shown as "-" either way.
     */
    void (*write)(struct cor_buf *cell, const json_t *record, const char *key);

    /* Optional. The member with a total, to show as in "2/3"; or "unknown" if `key` is null. */
    const char *out_of;

    bool is_wide; /* only for -o wide */
};

/* A `write` for a number of bytes. */
void column_mebibytes(struct cor_buf *cell, const json_t *record, const char *key);

/* Adds the start of a list and a count of the rest: "a,b,c,+5". */
void cell_add_first_few(struct cor_buf *cell, const json_t *items);

/* A `write` that does so. */
void column_first_few(struct cor_buf *cell, const json_t *record, const char *key);

struct table {
    const struct column *columns; /* ends in one without a title */
    bool is_wide;
    bool is_indented;
};

/* Adds a line of titles, and a line for each of `records`. */
void table_write(struct cor_buf *out, struct table table, const json_t *records);

/* Adds a title and an indented table under it, unless there are no records. */
void table_write_section(struct cor_buf *out, const char *title, const struct column *columns,
                         const json_t *records);

/* Adds one record, as a line "Title:  value" for each column. */
void table_write_fields(struct cor_buf *out, const struct column *columns, const json_t *record);

/* Adds the "warnings" of a record as a section. */
void table_write_warnings(struct cor_buf *out, const json_t *record);

/* Adds `value` in the format "json" or "yaml". */
void write_structured(struct cor_buf *out, const json_t *value, const char *format);

#endif
