/* A kind as one server serves it, the URLs of its objects, and requests to them. */
#ifndef COR_CLIENT_RESOURCE_H
#define COR_CLIENT_RESOURCE_H

#include "client/client.h"

#include <coracle/object.h>

/* It owns no memory, so it can be copied. */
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

/* Requests about one object: the method, the URL and the type of body that each takes. */

enum cor_operation {
    COR_OP_GET,
    COR_OP_CREATE,
    COR_OP_REPLACE,
    COR_OP_MERGE,
    COR_OP_MERGE_DRY_RUN,
    COR_OP_MERGE_STATUS, /* through the subresource, if there is one */
    COR_OP_STRATEGIC_MERGE,
    COR_OP_JSON_PATCH,
    COR_OP_APPLY,
    COR_OP_FORCE_APPLY,
    COR_OP_DELETE,
};

/*
 * As cor_client_send(), with the method, the target and the content type of `request` filled in.
 * NULL, and no callback, if `key` fails cor_key_check().
 */
struct cor_call *cor_operation_send(struct cor_client *client, enum cor_operation operation,
                                    const struct cor_resource *resource, struct cor_key key,
                                    struct cor_request request, struct cor_error *err);

#endif
