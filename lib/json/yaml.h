/* YAML and JSON files, read as kubectl reads them. */
#ifndef COR_JSON_YAML_H
#define COR_JSON_YAML_H

#include <coracle/json.h>

/*
 * Every document in `text`, as an array; empty and null ones are left out. `text` is YAML, or one
 * or more JSON objects. An error reads "<source>:<line>:<column>: <cause>" and quotes no value.
 * Its size is limited as in json/limits.h. It is UTF-8 or, after a byte order mark, UTF-16, which
 * is always read as YAML.
 */
json_t *cor_documents_new(const char *text, size_t len, const char *source, struct cor_error *err);

/* How a template gives values to the unquoted scalars that have a `$`. */
struct cor_placeholders {
    /* An owned value, or NULL with an error. For `left_out`, a new reference to it. */
    json_t *(*value_new)(struct cor_placeholders *placeholders, const char *text, bool is_key,
                         struct cor_error *err);

    /*
     * A member or element with this as its key or value is dropped. It is known by its address. It
     * is a string, since cor_copy() shares those, and so an alias of it is dropped too.
     */
    json_t *left_out;
};

/* As cor_documents_new(), with such scalars replaced. */
json_t *cor_filled_documents_new(const char *text, size_t len, const char *source,
                                 struct cor_placeholders *placeholders, struct cor_error *err);

/*
 * Every Kubernetes object in `text`, as an array: the documents, with each List replaced by its
 * items. One that is no mapping, or lacks a `kind` or an `apiVersion`, is an error with its place.
 */
json_t *cor_manifests_new(const char *text, size_t len, const char *source, struct cor_error *err);

/* Adds `json` as one block-style document with sorted keys, without a "---" line. */
void cor_yaml_write(struct cor_buf *out, const json_t *json);

/* What a YAML scalar means to kubectl, which follows YAML 1.1 except for dates and base 60. */

/* The value of an unquoted, untagged scalar. Infinity and NaN are errors. Reals stay reals. */
json_t *cor_yaml_plain_new(const char *text, size_t len, struct cor_error *err);

/* The value of a scalar with a full tag, such as "tag:yaml.org,2002:int". */
json_t *cor_yaml_tagged_new(const char *tag, const char *text, size_t len, struct cor_error *err);

/* Adds the text that `value` has as a key. Null and collections have none, which is an error. */
bool cor_yaml_add_key(struct cor_buf *out, const json_t *value, struct cor_error *err);

#endif
