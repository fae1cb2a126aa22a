/* A kind as one server serves it, and the URLs of its objects. */
#ifndef COR_CLIENT_RESOURCE_H
#define COR_CLIENT_RESOURCE_H

#include <coracle/object.h>

/* A plain value. */
struct cor_resource {
    char group[254];
    char version[64];
    char plural[64];
    bool is_namespaced;
    bool has_status; /* as a subresource */
};

/* A built-in kind in the first of its versions, without asking the server. It has no status. */
struct cor_resource cor_resource_of(const struct cor_kind *kind);

bool cor_resource_equal(const struct cor_resource *a, const struct cor_resource *b);

/* Adds "/apis/apps/v1", or "/api/v1" for the core group. */
void cor_api_path(struct cor_buf *out, const char *group, const char *version);

/* Adds the path of the collection in `ns`, or across all namespaces if that is "". */
bool cor_collection_path(struct cor_buf *out, const struct cor_resource *resource, const char *ns,
                         struct cor_error *err);

/*
 * A name or a needed namespace that is empty, "." or "..", or holds "/" or "%", is COR_E_INVALID,
 * because its URL would address something else.
 */
bool cor_key_check(const struct cor_resource *resource, struct cor_key key, struct cor_error *err);

/* Adds the path of one object, if its key passes that check. */
bool cor_object_path(struct cor_buf *out, const struct cor_resource *resource, struct cor_key key,
                     struct cor_error *err);

/* The field selector that leaves only the object of that name. Owned. */
char *cor_name_selector_new(const char *name);

/* Adds "?name=value" or "&name=value", percent-encoded; nothing if `value` is NULL or empty. */
void cor_query_add(struct cor_buf *target, const char *name, const char *value);

#endif
