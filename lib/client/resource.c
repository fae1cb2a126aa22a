#include "client/resource.h"

#include "base/self.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

struct cor_resource cor_resource_of(const struct cor_kind *kind)
{
    struct cor_resource resource = {.is_namespaced = !kind->is_cluster_scoped};
    snprintf(resource.group, sizeof resource.group, "%s", kind->group);
    snprintf(resource.version, sizeof resource.version, "%s", kind->versions[0]);
    snprintf(resource.plural, sizeof resource.plural, "%s", kind->plural);
    return resource;
}

bool cor_resource_equal(const struct cor_resource *a, const struct cor_resource *b)
{
    return cor_str_equal(a->group, b->group) && cor_str_equal(a->version, b->version) &&
           cor_str_equal(a->plural, b->plural) && a->is_namespaced == b->is_namespaced &&
           a->has_status == b->has_status;
}

static void add_segment(struct cor_buf *out, const char *segment)
{
    cor_buf_add_char(out, '/');
    cor_buf_add_percent_encoded(out, segment);
}

static bool check_segment(const char *what, const char *segment, struct cor_error *err)
{
    if (!*segment)
        return cor_fail(err, COR_E_INVALID, "the %s is empty", what);
    if (cor_str_equal(segment, ".") || cor_str_equal(segment, "..") || strpbrk(segment, "/%"))
        return cor_fail(err, COR_E_INVALID, "'%s' is not a valid %s", segment, what);
    return true;
}

void cor_api_path(struct cor_buf *out, const char *group, const char *version)
{
    cor_buf_add_str(out, *group ? "/apis" : "/api");
    if (*group)
        add_segment(out, group);
    add_segment(out, version);
}

bool cor_collection_path(struct cor_buf *out, const struct cor_resource *resource, const char *ns,
                         struct cor_error *err)
{
    bool is_in_namespace = resource->is_namespaced && *ns;
    if (is_in_namespace && !check_segment("namespace", ns, err))
        return false;

    cor_api_path(out, resource->group, resource->version);
    if (is_in_namespace) {
        cor_buf_add_str(out, "/namespaces");
        add_segment(out, ns);
    }
    add_segment(out, resource->plural);
    return true;
}

bool cor_key_check(const struct cor_resource *resource, struct cor_key key, struct cor_error *err)
{
    return (!resource->is_namespaced || check_segment("namespace", key.ns, err)) &&
           check_segment("name", key.name, err);
}

bool cor_object_path(struct cor_buf *out, const struct cor_resource *resource, struct cor_key key,
                     struct cor_error *err)
{
    if (!cor_key_check(resource, key, err) || !cor_collection_path(out, resource, key.ns, err))
        return false;
    add_segment(out, key.name);
    return true;
}

char *cor_name_selector_new(const char *name)
{
    struct cor_buf selector = {0};
    cor_buf_add_str(&selector, "metadata.name=");
    for (; *name; name++) {
        if (strchr("\\,=", *name))
            cor_buf_add_char(&selector, '\\');
        cor_buf_add_char(&selector, *name);
    }
    return cor_buf_take(&selector);
}

void cor_query_add(struct cor_buf *target, const char *name, const char *value)
{
    if (!value || !*value)
        return;
    cor_buf_printf(target, "%c%s=", strchr(cor_buf_str(target), '?') ? '&' : '?', name);
    cor_buf_add_percent_encoded(target, value);
}

static const struct {
    const char *method;
    const char *content_type;
} forms[] = {
    [COR_OP_GET] = {"GET", NULL},
    [COR_OP_CREATE] = {"POST", "application/json"},
    [COR_OP_REPLACE] = {"PUT", "application/json"},
    [COR_OP_MERGE] = {"PATCH", "application/merge-patch+json"},
    [COR_OP_MERGE_DRY_RUN] = {"PATCH", "application/merge-patch+json"},
    [COR_OP_MERGE_STATUS] = {"PATCH", "application/merge-patch+json"},
    [COR_OP_STRATEGIC_MERGE] = {"PATCH", "application/strategic-merge-patch+json"},
    [COR_OP_JSON_PATCH] = {"PATCH", "application/json-patch+json"},
    [COR_OP_APPLY] = {"PATCH", "application/apply-patch+yaml"},
    [COR_OP_FORCE_APPLY] = {"PATCH", "application/apply-patch+yaml"},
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
        cor_query_add(&target, "fieldManager", request.field_manager ?: cor_self_name());
    if (operation == COR_OP_FORCE_APPLY)
        cor_query_add(&target, "force", "true");
    if (operation == COR_OP_MERGE_DRY_RUN)
        cor_query_add(&target, "dryRun", "All");

    request.method = forms[operation].method;
    request.content_type = forms[operation].content_type;
    request.target = target.data;
    request.is_for_object = true;
    return cor_client_send(client, &request);
}
