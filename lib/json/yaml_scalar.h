/* What a YAML scalar means to kubectl, which follows YAML 1.1 less dates and base 60. */
#ifndef COR_JSON_YAML_SCALAR_H
#define COR_JSON_YAML_SCALAR_H

#include <coracle/json.h>

/* The value of an unquoted, untagged scalar. Infinity and NaN are errors. Reals stay reals. */
json_t *cor_yaml_plain_new(const char *text, size_t len, struct cor_error *err);

/* The value of a scalar with a full tag, such as "tag:yaml.org,2002:int". */
json_t *cor_yaml_tagged_new(const char *tag, const char *text, size_t len, struct cor_error *err);

/* Adds the text that `value` has as a key. Null and collections have none, which is an error. */
bool cor_yaml_add_key(struct cor_buf *out, const json_t *value, struct cor_error *err);

#endif
