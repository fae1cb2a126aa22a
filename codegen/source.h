/* The C file that is being written: a series of constants, each of which may use earlier ones. */
#ifndef CODEGEN_SOURCE_H
#define CODEGEN_SOURCE_H

#include <coracle/json.h>

struct source {
    struct cor_buf text;
    json_t *names; /* of the constants, by their type and initializer */
};

#define auto_source __attribute__((cleanup(source_release))) struct source

void source_release(struct source *source);

/*
 * Defines an array of `type` with those `elements`, unless an equal one is there. Returns its
 * name, which lives as long as `source`. An array of one stands for a pointer to a single value.
 */
const char *source_define(struct source *source, const char *type, const char *elements);

/* The same for a list of strings, with a NULL after the last. */
const char *source_define_strings(struct source *source, const json_t *strings);

/* Adds `text` as a string literal. */
void add_literal(struct cor_buf *out, const char *text);

#endif
