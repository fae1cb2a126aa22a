/* YAML text to JSON values, each with the place where it starts. */
#ifndef COR_JSON_YAML_READ_H
#define COR_JSON_YAML_READ_H

#include <coracle/json.h>

#include "base/vec.h"

/* Both count from 1, and columns count characters. */
struct cor_place {
    size_t line;
    size_t column;
};

/* Moves `place` over `len` bytes of UTF-8. */
void cor_place_advance(struct cor_place *place, const char *text, size_t len);

struct cor_document {
    json_t *value;
    struct cor_place place;
};

/* Zeroed is ready. */
struct cor_document_stream {
    struct cor_vec documents;
    struct cor_place error_place; /* where reading failed; the message does not say */
};

#define cor_auto_document_stream                                                                   \
    __attribute__((cleanup(cor_document_stream_release))) struct cor_document_stream

void cor_document_stream_release(struct cor_document_stream *stream);

/* Consumes `value`. */
void cor_document_stream_add(struct cor_document_stream *stream, json_t *value,
                             struct cor_place place);

/* Adds every document of `text` that is not null. */
bool cor_yaml_read(struct cor_document_stream *stream, const char *text, size_t len,
                   struct cor_error *err);

#endif
