/*
 * An object as a flat mapping from the path of each field to its value, for server-side apply.
 *
 * The steps of a path are spelled as in `managedFields`. A mapping, and a list whose elements have
 * a merge key, has an empty value, and its parts follow it. Any other list is one field. A set of
 * fields is the keys of such a mapping.
 */
#ifndef COR_FAKE_FIELD_SET_H
#define COR_FAKE_FIELD_SET_H

#include <coracle/object.h>

/* The fields of `object`, which may be NULL, that a client can manage. */
json_t *cor_field_set_of_new(const struct cor_kind *kind, const json_t *object);

/* The reverse. A field whose parent is missing is left out. */
json_t *cor_field_set_object_new(const json_t *fields);

/* From and to the format `fieldsV1`. */
json_t *cor_field_set_decoded_new(const json_t *encoded);
json_t *cor_field_set_encoded_new(const json_t *set);

/* Whether `set` has a field that is part of the one at `path`. */
bool cor_field_set_has_below(const json_t *set, const char *path);

/* Removes a field with its parts, and each parent that is then empty and not in `kept`. */
void cor_field_set_remove(json_t *fields, const char *path, const json_t *kept);

/* Whether the path ends in an element of a list. */
bool cor_field_path_is_element(const char *path);

/* As a message has it: ".spec.replicas". Owned. */
char *cor_field_path_text_new(const char *path);

#endif
