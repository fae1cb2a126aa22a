/* Small readers and writers of fields, which several controllers need. */
#ifndef CONTROLLERS_SHARED_FIELDS_H
#define CONTROLLERS_SHARED_FIELDS_H

#include <coracle/object.h>

/* The seconds of an RFC 3339 time; `fallback` if `text` is NULL or malformed. */
int64_t time_or(const char *text, int64_t fallback);

/* The same for `metadata.creationTimestamp`, which an object from a file may lack. */
int64_t creation_time_or(const json_t *object, int64_t fallback);

/* Whether the mapping `have` has each member of `want`, with an equal value. */
bool has_all_members(const json_t *have, const json_t *want);

/* `json` as the text that cor_json_write() gives, which is owned, and the bytes of that text. */
char *encoded_new(const json_t *json);
size_t encoded_size(const json_t *json);

/* Makes that text the value of an annotation. A NULL `json` removes the annotation. */
void set_json_annotation(json_t *object, const char *key, const json_t *json);

#endif
