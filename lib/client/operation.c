#include "client/operation.h"

#include "base/self.h"

static const struct {
    const char *method;
    const char *content_type;
} forms[] = {
    [COR_OP_GET] = {"GET", NULL},
    [COR_OP_CREATE] = {"POST", "application/json"},
    [COR_OP_REPLACE] = {"PUT", "application/json"},
    [COR_OP_MERGE] = {"PATCH", "application/merge-patch+json"},
    [COR_OP_MERGE_STATUS] = {"PATCH", "application/merge-patch+json"},
    [COR_OP_STRATEGIC_MERGE] = {"PATCH", "application/strategic-merge-patch+json"},
    [COR_OP_DELETE] = {"DELETE", "application/json"},
};

static bool add_path(struct cor_buf *target, enum cor_operation operation,
                     const struct cor_resource *resource, struct cor_key key, struct cor_error *err)
{
    if (operation == COR_OP_CREATE)
        return cor_key_check(resource, key, err) &&
               cor_collection_path(target, resource, key.ns, err);

    if (!cor_object_path(target, resource, key, err))
        return false;
    if (operation == COR_OP_MERGE_STATUS && resource->has_status)
        cor_buf_add_str(target, "/status");
    return true;
}

struct cor_call *cor_operation_send(struct cor_client *client, enum cor_operation operation,
                                    const struct cor_resource *resource, struct cor_key key,
                                    struct cor_request request, struct cor_error *err)
{
    cor_auto_buf target = {0};
    if (!add_path(&target, operation, resource, key, err))
        return NULL;
    if (operation != COR_OP_GET && operation != COR_OP_DELETE)
        cor_query_add(&target, "fieldManager", cor_self_name());

    request.method = forms[operation].method;
    request.content_type = forms[operation].content_type;
    request.target = target.data;
    return cor_client_send(client, &request);
}
