/* Records as text for people, laid out as kubectl does. No value can steer a terminal. */
#ifndef COR_CMD_TABLE_H
#define COR_CMD_TABLE_H

#include <coracle/json.h>

struct cor_column {
    const char *title;
    const char *key; /* of the record's member that it shows */

    /*
     * Optional. Without it a truth value is "yes" or "no" and a list has commas. An empty cell is
     * shown as "-" either way.
     */
    void (*write)(struct cor_buf *cell, const json_t *record, const char *key);

    bool is_wide; /* only for -o wide */
};

/* A `write` for a number of bytes. */
void cor_column_mebibytes(struct cor_buf *cell, const json_t *record, const char *key);

/* A `write` for a number of ready pods, as a share of the record's "replicas": "2/3". */
void cor_column_ready(struct cor_buf *cell, const json_t *record, const char *key);

/* Adds the start of a list and a count of the rest: "a,b,c,+5". */
void cor_cell_add_first_few(struct cor_buf *cell, const json_t *items);

/* A `write` that does so. */
void cor_column_first_few(struct cor_buf *cell, const json_t *record, const char *key);

struct cor_table {
    const struct cor_column *columns; /* ends in one without a title */
    bool is_wide;
    bool is_indented;
};

/* Adds a line of titles, and a line for each of `records`. */
void cor_table_write(struct cor_buf *out, struct cor_table table, const json_t *records);

/* Adds a title and an indented table under it, unless there are no records. */
void cor_table_write_section(struct cor_buf *out, const char *title,
                             const struct cor_column *columns, const json_t *records);

/* Adds one record, as a line "Title:  value" for each column. */
void cor_table_write_fields(struct cor_buf *out, const struct cor_column *columns,
                            const json_t *record);

#endif
