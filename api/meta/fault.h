/* What a check finds wrong with an object, and where in the object that is. */
#ifndef API_META_FAULT_H
#define API_META_FAULT_H

#include <coracle/json.h>

/* The last step of a path. A walk keeps its steps on the stack, and NULL is the object itself. */
struct field_path {
    const struct field_path *parent;
    const char *key; /* NULL for an element of a list */
    size_t index;
    bool is_map_key; /* the user chose the key, as that of a label */
};

#define PATH_FIELD(outer, name) (&(const struct field_path){(outer), .key = (name)})
#define PATH_ELEMENT(outer, at) (&(const struct field_path){(outer), .index = (at)})
#define PATH_MAP_KEY(outer, name)                                                                  \
    (&(const struct field_path){(outer), .key = (name), .is_map_key = true})

/*
 * The path as text, such as "spec.routes[0].annotations[a/b]". A key is cut after a ':', a '=' or a
 * space. Without a space after the colon, YAML reads all of `password:secret` as a key, and we must
 * not print the secret.
 */
char *field_path_text_new(const struct field_path *path);

/* The keys and indexes, as a list that starts from the object. */
json_t *field_path_steps_new(const struct field_path *path);

struct fault {
    const struct field_path *path;

    /*
     * What follows the quoted path in a message. It never quotes a value, which may be a password.
     */
    const char *problem;

    /*
     * Optional, for suggesting a spelling: the key or value that is not known, and a list of the
     * known ones. `unknown` must not be printed.
     */
    const char *unknown;
    const json_t *known;
};

/* Is told of each fault. What it is given lives only for the call. */
struct fault_handler {
    void (*handle)(void *arg, const struct fault *fault);
    void *arg;
};

/* Tells `handler` of a fault whose problem is `format`, which follows the path after a space. */
void fault_report(const struct fault_handler *handler, const struct field_path *path,
                  const char *format, ...) COR_PRINTF(3, 4);

/* "'spec.replicas' must be at least 0". */
char *fault_message_new(const struct fault *fault);

/* Sets `err` to COR_OK. The handler then puts the first fault there, as COR_E_INVALID. */
struct fault_handler fault_keep_first(struct cor_error *err);

#endif
