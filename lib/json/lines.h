/* On which line of its file each field of an object stands. Parsed values do not know. */
#ifndef COR_JSON_LINES_H
#define COR_JSON_LINES_H

#include <coracle/json.h>

struct cor_lines;

/* `text` is one that cor_manifests_new() accepts. `object` below is an index into its result. */
struct cor_lines *cor_lines_new(const char *text, size_t len);
void cor_lines_free(struct cor_lines *lines);
COR_DEFINE_CLEANUP(cor_lines)

/*
 * The line, counted from 1, of the key or element that `path` leads to. That is a list of keys and
 * indexes. Where the file lacks a step, the step before it counts. Aliases are followed.
 */
size_t cor_line_of(const struct cor_lines *lines, size_t object, const json_t *path);

/* Calls `visit` for each key in `object` that its mapping has had before. */
void cor_lines_each_repeat(const struct cor_lines *lines, size_t object,
                           void (*visit)(void *arg, const json_t *path, size_t line), void *arg);

#endif
