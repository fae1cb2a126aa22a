/* Questions about an object of any kind, which may be NULL. */
#ifndef COR_API_META_OBJECTS_H
#define COR_API_META_OBJECTS_H

#include <coracle/object.h>

/* An annotation as a path for cor_watch.fields or cor_index.field. */
#define COR_ANNOTATION_FIELD(key) ("metadata.annotations[" key "]")

/* Whether both have that annotation with one value, or neither has it. */
bool cor_agree_on_annotation(const json_t *a, const json_t *b, const char *key);

/* Whether it has the condition `type`, with that `status`. */
bool cor_condition_is(const json_t *object, const char *type, const char *status);

#endif
