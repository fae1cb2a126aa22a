/* YAML and JSON files, read as kubectl reads them. */
#ifndef COR_JSON_YAML_H
#define COR_JSON_YAML_H

#include <coracle/json.h>

/*
 * Every document in `text`, as an array; empty and null ones are left out. `text` is YAML, or one
 * or more JSON objects. An error reads "<source>:<line>:<column>: <cause>" and quotes no value.
 * It may nest 200 deep and hold four million values, and aliases may stand for a million values or
 * 64 MiB in all. It is UTF-8 or, after a byte order mark, UTF-16, which is always read as YAML.
 */
json_t *cor_documents_new(const char *text, size_t len, const char *source, struct cor_error *err);

/*
 * Every Kubernetes object in `text`, as an array: the documents, with each List replaced by its
 * items. One that is no mapping, or lacks a `kind` or an `apiVersion`, is an error with its place.
 */
json_t *cor_manifests_new(const char *text, size_t len, const char *source, struct cor_error *err);

/* Adds `json` as one block-style document with sorted keys, without a "---" line. */
void cor_yaml_write(struct cor_buf *out, const json_t *json);

/* What a YAML scalar means to kubectl, which follows YAML 1.1 less dates and base 60. */

/* The value of an unquoted, untagged scalar. Infinity and NaN are errors. Reals stay reals. */
json_t *cor_yaml_plain_new(const char *text, size_t len, struct cor_error *err);

/* The value of a scalar with a full tag, such as "tag:yaml.org,2002:int". */
json_t *cor_yaml_tagged_new(const char *tag, const char *text, size_t len, struct cor_error *err);

/* Adds the text that `value` has as a key. Null and collections have none, which is an error. */
bool cor_yaml_add_key(struct cor_buf *out, const json_t *value, struct cor_error *err);

/* How large the values of a file may be. A value can take a hundred times the room of its text. */

enum {
    COR_MAX_DEPTH = 200,
    COR_MAX_VALUES = 4000000,
};

struct cor_extent {
    size_t values; /* scalars, lists and mappings, but not keys */
    size_t bytes;  /* of strings and keys */
    size_t depth;  /* of lists and mappings; 0 for a scalar */
};

/* Adds `value` and all that is in it. The depth becomes the greater of the two. */
void cor_extent_add(struct cor_extent *extent, const json_t *value);

/* Fails, and names the limit, if either figure is over it. */
bool cor_check_extent(size_t values, size_t depth, struct cor_error *err);

/* The same for the JSON objects that `text` starts with, unparsed. `*used` is where it stopped. */
bool cor_check_json_extent(const char *text, size_t len, size_t *used, struct cor_error *err);

#endif
