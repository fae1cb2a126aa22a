/* Requests about one object: the method, the URL and the type of body that each takes. */
#ifndef COR_CLIENT_OPERATION_H
#define COR_CLIENT_OPERATION_H

#include "client/client.h"
#include "client/resource.h"

enum cor_operation {
    COR_OP_GET,
    COR_OP_CREATE,
    COR_OP_REPLACE,
    COR_OP_MERGE,
    COR_OP_MERGE_STATUS, /* through the subresource, if there is one */
    COR_OP_STRATEGIC_MERGE,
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
