/* The fake API server's create, merge patch, apply and delete. */
#include "fake/request.h"

#include "base/self.h"
#include "fake/deletion.h"
#include "fake/field_manager.h"

#include <coracle/patch.h>

enum {
    MAX_BODY_BYTES = 3 << 20
};

static bool refuse_invalid(struct cor_fake_request *request, const char *name, const char *field,
                           const char *cause)
{
    json_t *entry = cor_object_new();
    cor_set_str(entry, "FieldValueInvalid", "reason");
    cor_set_str(entry, field, "field");
    cor_set_str(entry, cause, "message");

    cor_auto_free char *message = cor_format("\"%s\" is invalid: %s: %s", name, field, cause);
    json_auto_t *failure = cor_fake_failure_new(422, "Invalid", message);
    cor_push(failure, entry, "details", "causes");
    cor_fake_respond(request, 422, failure);
    return false;
}

static void copy_metadata(json_t *to, const json_t *from, const char *const *fields)
{
    for (; *fields; fields++)
        cor_set(to, cor_get(from, "metadata", *fields), "metadata", *fields);
}

/* Clients have no say in these: they come from `stored`, or are left for the storage to make up. */
static void keep_system_fields(json_t *object, const json_t *stored)
{
    copy_metadata(object, stored,
                  COR_STRINGS("uid", "resourceVersion", "generation", "creationTimestamp",
                              "deletionTimestamp", "deletionGracePeriodSeconds"));
}

static const json_t *finalizers(const json_t *object)
{
    return cor_get_array(object, "metadata", "finalizers");
}

static bool is_apply(const struct cor_fake_request *request)
{
    return cor_str_equal(request->http.method, "PATCH") && !request->is_status &&
           cor_str_equal(request->http.content_type, "application/apply-patch+yaml");
}

static struct cor_field_write field_write_of(const struct cor_fake_request *request,
                                             const json_t *stored)
{
    return (struct cor_field_write){
        .kind = request->kind,
        .api_version = request->api_version,
        .manager = cor_get_str(request->query, "fieldManager"),
        .unix_seconds = cor_loop_unix_seconds(request->server->loop),
        .stored = stored,
    };
}

/* The program's own creates and patches leave no record, since `render` would print it. */
static void record_manager(const struct cor_fake_request *request, const json_t *stored,
                           json_t *object)
{
    struct cor_field_write write = field_write_of(request, stored);
    if (write.manager && !cor_str_equal(write.manager, cor_self_name()) && !is_apply(request))
        cor_field_manager_record(&write, object);
}

/* Stores `object`, which is consumed, and responds with the result. */
static bool store(struct cor_fake_request *request, int status, json_t *object)
{
    if (request->server->fills_defaults && request->kind->fill_defaults && !request->is_status)
        request->kind->fill_defaults(object);
    const json_t *stored = cor_storage_put(request->server->storage, object);
    cor_fake_respond_object(request, status, stored);
    return true;
}

static bool create(struct cor_fake_request *request, const json_t *body, const json_t *stored)
{
    const char *name = cor_name(body);
    const char *ns = cor_namespace(body);
    if (!*name)
        return refuse_invalid(request, name, "metadata.name", "name is required");
    if (*ns && *request->key.ns && !cor_str_equal(ns, request->key.ns))
        return cor_fake_refuse(request, 400, "BadRequest",
                               "the namespace of the object is not that of the request");
    if (stored)
        return cor_fake_refuse(request, 409, "AlreadyExists", "%s \"%s\" already exists",
                               request->kind->plural, name);

    json_t *object = cor_copy(body);
    keep_system_fields(object, NULL);
    cor_set_str(object, request->api_version, "apiVersion");
    cor_set_str(object, request->kind->name, "kind");
    cor_set_str(object, *request->key.ns ? request->key.ns : NULL, "metadata", "namespace");
    if (request->kind->has_status)
        cor_unset(object, "status");
    record_manager(request, NULL, object);
    return store(request, 201, object);
}

/* Whether `expected` names a value for that metadata field, and the stored object has another. */
static bool differs(const json_t *stored, const json_t *expected, const char *field)
{
    const char *value = cor_get_str(expected, field);
    return value && !cor_is(stored, value, "metadata", field);
}

static bool refuse_conflict(struct cor_fake_request *request)
{
    return cor_fake_refuse(request, 409, "Conflict",
                           "%s \"%s\" has been modified since it was read", request->kind->plural,
                           request->key.name);
}

static bool adds_finalizer(const json_t *object, const json_t *stored)
{
    cor_each (finalizer, finalizers(object)) {
        bool is_known = false;
        cor_each (known, finalizers(stored))
            is_known |= cor_equal(finalizer, known);
        if (!is_known)
            return true;
    }
    return false;
}

/* As for a real custom resource, a wrong UID goes unnoticed here. */
static bool patch_status(struct cor_fake_request *request, const json_t *stored,
                         const json_t *patched)
{
    json_t *object = cor_copy(stored);
    cor_set(object, cor_get(patched, "status"), "status");
    return store(request, 200, object);
}

static bool patch_object(struct cor_fake_request *request, const json_t *body, const json_t *stored,
                         json_t *patched)
{
    if (differs(stored, cor_get(body, "metadata"), "uid"))
        return refuse_invalid(request, cor_name(stored), "metadata.uid", "field is immutable");
    if (cor_is_deleting(stored) && adds_finalizer(patched, stored))
        return refuse_invalid(request, cor_name(stored), "metadata.finalizers",
                              "none can be added to an object that is being deleted");

    keep_system_fields(patched, stored);
    copy_metadata(patched, stored, COR_STRINGS("name", "namespace"));
    cor_set(patched, cor_get(stored, "apiVersion"), "apiVersion");
    cor_set(patched, cor_get(stored, "kind"), "kind");
    if (request->kind->has_status)
        cor_set(patched, cor_get(stored, "status"), "status");
    record_manager(request, stored, patched);

    if (!cor_is_deleting(patched) || cor_len(finalizers(patched)))
        return store(request, 200, json_incref(patched));

    /* Removing the last finalizer deletes the object. The response keeps the old version. */
    cor_fake_respond_object(request, 200, patched);
    cor_storage_remove(request->server->storage, patched);
    return true;
}

/* `patched` is what the merge patch or the apply in `body` makes of `stored`. */
static bool update(struct cor_fake_request *request, const json_t *body, const json_t *stored,
                   json_t *patched)
{
    if (differs(stored, cor_get(body, "metadata"), "resourceVersion"))
        return refuse_conflict(request);
    if (request->is_status)
        return patch_status(request, stored, patched);

    cor_mutate_fn *mutate = request->server->mutate;
    json_auto_t *mutated = mutate ? mutate(stored, patched) : NULL;
    return patch_object(request, body, stored, mutated ?: patched);
}

static bool patch(struct cor_fake_request *request, const json_t *body, const json_t *stored)
{
    json_auto_t *patched = cor_merge_patched_new(stored, body);
    return update(request, body, stored, patched);
}

static bool check_managers(struct cor_fake_request *request, const struct cor_field_write *write,
                           const json_t *body)
{
    json_auto_t *causes = cor_field_manager_conflicts_new(write, body);
    if (cor_len(causes) == 0 || cor_is(request->query, "true", "force"))
        return true;

    cor_auto_buf message = {0};
    cor_buf_printf(&message, "Apply failed with %zu conflict%s", cor_len(causes),
                   cor_len(causes) == 1 ? "" : "s");
    cor_each (cause, causes)
        cor_buf_printf(&message, "%s %s: %s", cor_index_of(cause) ? "," : ":",
                       cor_get_str(cause, "message"), cor_get_str(cause, "field"));
    json_auto_t *failure = cor_fake_failure_new(409, "Conflict", message.data);
    cor_set(failure, causes, "details", "causes");
    cor_fake_respond(request, 409, failure);
    return false;
}

/*
 * As a real server does, it looks for conflicts between managers before the preconditions. If it
 * creates the object, it ignores a resource version and refuses a UID.
 */
static bool apply(struct cor_fake_request *request, const json_t *body, const json_t *stored)
{
    struct cor_field_write write = field_write_of(request, stored);
    if (!write.manager)
        return refuse_invalid(request, "", "fieldManager", "is required for apply patch");
    if (!cor_str_equal(cor_name(body), request->key.name))
        return cor_fake_refuse(request, 400, "BadRequest",
                               "the name of the object is not that of the request");
    if (!stored && *cor_uid(body))
        return cor_fake_refuse(request, 409, "Conflict", "uid mismatch: %s \"%s\" does not exist",
                               request->kind->plural, request->key.name);
    if (!check_managers(request, &write, body))
        return false;

    json_auto_t *applied = cor_field_manager_applied_new(&write, body);
    copy_metadata(applied, body, COR_STRINGS("name", "namespace"));
    return stored ? update(request, body, stored, applied) : create(request, applied, NULL);
}

static bool mark_as_deleting(struct cor_fake_request *request, const json_t *stored)
{
    int64_t now = cor_loop_unix_seconds(request->server->loop);
    return store(request, 200, cor_fake_deleting_new(stored, now));
}

/* With no garbage collector, every propagation policy comes to the same. */
static bool erase(struct cor_fake_request *request, const json_t *body, const json_t *stored)
{
    const json_t *preconditions = cor_get(body, "preconditions");
    if (differs(stored, preconditions, "uid") || differs(stored, preconditions, "resourceVersion"))
        return refuse_conflict(request);
    if (cor_len(finalizers(stored)))
        return mark_as_deleting(request, stored);

    json_auto_t *success = cor_object_new();
    cor_set_str(success, "v1", "apiVersion");
    cor_set_str(success, "Status", "kind");
    cor_set_str(success, "Success", "status");
    cor_set_str(success, cor_name(stored), "details", "name");
    cor_set_str(success, cor_uid(stored), "details", "uid");
    cor_fake_respond(request, 200, success);
    cor_storage_remove(request->server->storage, stored);
    return true;
}

/* We support dry runs of merge patches. One passes if admission lets it, and changes nothing. */
static bool is_dry_run(const struct cor_fake_request *request)
{
    return cor_has(request->query, "dryRun");
}

/* As struct cor_fake_server_write has it. NULL if the method does not apply to the path. */
static const char *verb_of(const struct cor_fake_request *request)
{
    const char *method = request->http.method;
    bool is_object = *request->key.name;
    bool has_scope = *request->key.ns || request->kind->is_cluster_scoped;
    if (is_dry_run(request))
        return cor_str_equal(method, "PATCH") && is_object && !is_apply(request) ? "dry-run" : NULL;
    if (cor_str_equal(method, "POST") && !is_object && has_scope)
        return "create";
    if (cor_str_equal(method, "PATCH") && is_object)
        return request->is_status ? "status" : "update";
    if (cor_str_equal(method, "DELETE") && is_object && !request->is_status)
        return "delete";
    return NULL;
}

static bool check_request(struct cor_fake_request *request)
{
    if (!verb_of(request))
        return cor_fake_refuse(request, 405, "MethodNotAllowed", "%s is not supported here",
                               request->http.method);
    if (cor_str_equal(request->http.method, "PATCH") && !is_apply(request) &&
        !cor_str_equal(request->http.content_type, "application/merge-patch+json"))
        return cor_fake_refuse(request, 415, "UnsupportedMediaType",
                               "only merge patches, and applies of whole objects, are supported");
    if (request->http.body_len > MAX_BODY_BYTES)
        return cor_fake_refuse(request, 413, "RequestEntityTooLarge",
                               "the request is larger than %d bytes", MAX_BODY_BYTES);
    return true;
}

static json_t *body_new(struct cor_fake_request *request)
{
    if (!request->http.body_len)
        return cor_object_new();

    struct cor_error err;
    json_auto_t *body = cor_json_parse(request->http.body, request->http.body_len, &err);
    if (cor_as_object(body))
        return cor_take(&body);
    cor_fake_refuse(request, 400, "BadRequest", "%s",
                    body ? "the body is not an object" : err.message);
    return NULL;
}

static const char *usual_reason(int status)
{
    static const struct {
        int status;
        const char *reason;
    } reasons[] = {
        {400, "BadRequest"},      {401, "Unauthorized"},  {403, "Forbidden"},
        {404, "NotFound"},        {409, "Conflict"},      {422, "Invalid"},
        {429, "TooManyRequests"}, {500, "InternalError"}, {503, "ServiceUnavailable"},
        {504, "Timeout"},
    };
    for (size_t i = 0; i < COR_COUNT(reasons); i++) {
        if (reasons[i].status == status)
            return reasons[i].reason;
    }
    return "";
}

static bool is_admitted(struct cor_fake_request *request, struct cor_key key, const json_t *body)
{
    const struct cor_fake_server *server = request->server;
    if (!server->admit)
        return true;

    json_auto_t *stored =
        json_incref((json_t *)cor_storage_get(server->storage, request->kind, key));
    const char *verb = is_apply(request) && !stored ? "create" : verb_of(request);
    struct cor_fake_server_write write = {verb, request->kind, key, body, stored};
    const char *message = NULL;
    int status = server->admit(server->admit_arg, &write, &message);
    return !status ||
           cor_fake_refuse(request, status, usual_reason(status), "%s", message ?: "refused");
}

void cor_fake_write(struct cor_fake_request *request)
{
    json_auto_t *body = check_request(request) ? body_new(request) : NULL;
    if (!body)
        return;
    struct cor_key key = {request->key.ns, *request->key.name ? request->key.name : cor_name(body)};
    if (!is_admitted(request, key, body))
        return;

    /* Look only after admission, where a test may change the object to play a rival writer. */
    const json_t *stored = cor_storage_get(request->server->storage, request->kind, key);
    if (cor_str_equal(request->http.method, "POST"))
        create(request, body, stored);
    else if (is_apply(request))
        apply(request, body, stored);
    else if (!stored)
        cor_fake_not_found(request);
    else if (is_dry_run(request))
        cor_fake_respond_object(request, 200, stored);
    else if (cor_str_equal(request->http.method, "PATCH"))
        patch(request, body, stored);
    else
        erase(request, body, stored);
}
