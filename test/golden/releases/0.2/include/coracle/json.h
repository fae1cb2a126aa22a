/*
 * JSON values, read and written by path.
 *
 * A path is one argument per key, since label keys hold dots and slashes:
 *
 *     const char *app = cor_get_str(pod, "metadata", "labels", "app.kubernetes.io/name");
 *
 * `const json_t *` is borrowed and read-only. An owned `json_t *` belongs in a json_auto_t.
 * Every reader accepts NULL, and treats a missing member, a JSON null, a NULL key and a value of
 * another type alike: as absent. Editing one value never changes another.
 */
#ifndef CORACLE_JSON_H
#define CORACLE_JSON_H

#include <coracle/buf.h>
#include <coracle/error.h>

#include <jansson.h>

struct cor_path {
    const char *const *keys;
    size_t len;
};

/* With no arguments, the path of the value itself. */
#define COR_PATH(...)                                                                              \
    ((struct cor_path){(const char *const[]){NULL, __VA_ARGS__} + 1,                               \
                       sizeof((const char *const[]){NULL, __VA_ARGS__}) / sizeof(char *) - 1})

/* Reading. A string with a NUL inside reads as absent, so that it is never silently cut. */
#define cor_get(json, ...) cor_json_get(json, COR_PATH(__VA_ARGS__))
#define cor_has(json, ...) (cor_get(json, __VA_ARGS__) != NULL)
#define cor_get_object(json, ...) cor_as_object(cor_get(json, __VA_ARGS__))
#define cor_get_array(json, ...) cor_as_array(cor_get(json, __VA_ARGS__))
#define cor_get_str(json, ...) cor_as_str(cor_get(json, __VA_ARGS__))
#define cor_get_str_or(json, fallback, ...) (cor_get_str(json, __VA_ARGS__) ?: (fallback))
#define cor_get_int(json, fallback, ...) cor_as_int(cor_get(json, __VA_ARGS__), fallback)
#define cor_get_bool(json, fallback, ...) cor_as_bool(cor_get(json, __VA_ARGS__), fallback)
#define cor_is(json, text, ...) cor_as_str_is(cor_get(json, __VA_ARGS__), text)

const json_t *cor_json_get(const json_t *json, struct cor_path path);
const json_t *cor_as_object(const json_t *json);
const json_t *cor_as_array(const json_t *json);
const char *cor_as_str(const json_t *json);
int64_t cor_as_int(const json_t *json, int64_t fallback);
bool cor_as_bool(const json_t *json, bool fallback);
bool cor_as_str_is(const json_t *json, const char *text); /* false if either is absent */

enum cor_type {
    COR_NULL,
    COR_BOOL,
    COR_INT,
    COR_REAL,
    COR_STRING,
    COR_ARRAY,
    COR_OBJECT,
};

enum cor_type cor_type_of(const json_t *json);

/* "a string", "a list"..., as a message would name the type. */
const char *cor_type_name(enum cor_type type);

/* The number of elements or members; 0 for anything else. */
size_t cor_len(const json_t *json);

/* An array's element, which may be a JSON null; NULL past the end. */
const json_t *cor_at(const json_t *array, size_t index);

/* The first object in `array` whose member `key` is the string `text`, or NULL. */
const json_t *cor_find(const json_t *array, const char *key, const char *text);

/* Deep equality, with numbers compared by value and members in any order. */
bool cor_equal(const json_t *a, const json_t *b);

/* Loops. They declare their variables, evaluate the collection once, and do yield JSON nulls. */
struct cor_cursor {
    const json_t *json;
    size_t index;
    void *member;
};

#define COR_OVER(name, collection)                                                                 \
    for (struct cor_cursor name##_cursor = {.json = (collection)}; name##_cursor.json;             \
         name##_cursor.json = NULL)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared. */
#define cor_each(item, array)                                                                      \
    COR_OVER(item, array)                                                                          \
    for (const json_t *item; (item = cor_at(item##_cursor.json, item##_cursor.index));             \
         item##_cursor.index++)

/* The same over an owned array, whose elements may be edited but not added or removed. */
#define cor_each_edit(item, array)                                                                 \
    COR_OVER(item, array)                                                                          \
    for (json_t * item; (item = (json_t *)cor_at(item##_cursor.json, item##_cursor.index));        \
         item##_cursor.index++)

/* An object's members, in stored order. The current member may be removed inside the loop. */
#define cor_each_member(key, value, object)                                                        \
    COR_OVER(key, object)                                                                          \
    for (const json_t *value = NULL; key##_cursor.json; key##_cursor.json = NULL)                  \
        for (const char *key; cor_cursor_next(&key##_cursor, &key, &value);)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The position of `item` in the enclosing cor_each() or cor_each_edit(). */
#define cor_index_of(item) (item##_cursor.index)

bool cor_cursor_next(struct cor_cursor *cursor, const char **key, const json_t **value);

/* Making. Invalid UTF-8 in a string becomes U+FFFD. The copy of NULL is NULL. */
json_t *cor_object_new(void);
json_t *cor_array_new(void);
json_t *cor_str_new(const char *text);
json_t *cor_strn_new(const char *text, size_t len);
json_t *cor_int_new(int64_t number);
json_t *cor_bool_new(bool truth);
json_t *cor_copy(const json_t *json);

/*
 * Editing. Objects on the way are created, replacing anything else that is there. cor_set()
 * stores a copy; cor_put() consumes an owned value, such as cor_take(&x). Storing NULL removes the
 * member and creates nothing.
 */
#define cor_put(json, owned, ...) cor_json_put(json, owned, COR_PATH(__VA_ARGS__))
#define cor_set(json, value, ...) cor_put(json, cor_copy(value), __VA_ARGS__)
#define cor_set_str(json, text, ...) cor_put(json, cor_str_new(text), __VA_ARGS__)
#define cor_set_int(json, number, ...) cor_put(json, cor_int_new(number), __VA_ARGS__)
#define cor_set_bool(json, truth, ...) cor_put(json, cor_bool_new(truth), __VA_ARGS__)
#define cor_set_null(json, ...) cor_put(json, json_null(), __VA_ARGS__)
#define cor_unset(json, ...) cor_put(json, NULL, __VA_ARGS__)

/* Copies every member of the object `members` into the object at the path, if there are any. */
#define cor_set_all(json, members, ...) cor_json_set_all(json, members, COR_PATH(__VA_ARGS__))

/* Adds to the array at the path: an owned value, a copy, or copies of an array's elements. */
#define cor_push(json, owned, ...) cor_json_push(json, owned, COR_PATH(__VA_ARGS__))
#define cor_append(json, value, ...) cor_push(json, cor_copy(value), __VA_ARGS__)
#define cor_append_all(json, items, ...) cor_json_append_all(json, items, COR_PATH(__VA_ARGS__))

/* A part of an owned value, lent for editing. cor_edit() gives NULL if it is absent. */
#define cor_edit(json, ...) cor_json_edit(json, COR_PATH(__VA_ARGS__))
#define cor_edit_object(json, ...) cor_json_make(json, COR_OBJECT, COR_PATH(__VA_ARGS__))
#define cor_edit_array(json, ...) cor_json_make(json, COR_ARRAY, COR_PATH(__VA_ARGS__))

void cor_json_put(json_t *json, json_t *owned, struct cor_path path);
void cor_json_set_all(json_t *json, const json_t *members, struct cor_path path);
void cor_json_push(json_t *json, json_t *owned, struct cor_path path);
void cor_json_append_all(json_t *json, const json_t *items, struct cor_path path);
json_t *cor_json_edit(json_t *json, struct cor_path path);
json_t *cor_json_make(json_t *json, enum cor_type type, struct cor_path path);

/* Removes an element of an array, if it has one there. */
void cor_remove_at(json_t *array, size_t index);

/*
 * A list of borrowed values, which shares them with their owners. It keeps its elements alive and
 * is read like any array, but must not be edited through. Use it to collect and sort objects.
 */
void cor_list_add(json_t *list, const json_t *item);
void cor_list_sort(json_t *list, int (*compare)(const json_t *a, const json_t *b));

/* The keys of an object, as a list of strings in byte order. */
json_t *cor_sorted_keys_new(const json_t *object);

/*
 * Parses one JSON value. Numbers are as the API server stores them: a whole real becomes an
 * integer, and an integer beyond 64 bits becomes a real.
 */
json_t *cor_json_parse(const char *text, size_t len, struct cor_error *err);

/*
 * Adds the canonical form of `json`: compact, keys sorted by byte, and <, >, &, U+2028 and U+2029
 * escaped, as the API server writes them. Hashes and stored objects depend on these bytes.
 */
void cor_json_write(struct cor_buf *out, const json_t *json);

struct cor_sha256 {
    char hex[65]; /* in lower case, with a NUL */
};

struct cor_sha256 cor_sha256(const char *data, size_t len);

/* The SHA-256 of the canonical form. */
struct cor_sha256 cor_json_sha256(const json_t *json);

#endif
