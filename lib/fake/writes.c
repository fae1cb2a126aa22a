#include "fake/writes.h"

#include <coracle/patch.h>
#include <coracle/timestamp.h>

enum {
    MAX_BODY_BYTES = 3 << 20
};

/* One write on its way through. Each step returns false once it has refused it. */
struct attempt {
    const struct cor_writes *writes;
    const struct cor_route *route;
    struct cor_answer *answer;
    const json_t *body;
    const json_t *stored; /* or NULL */
};

static void copy_metadata(json_t *to, const json_t *from, const char *const *fields)
{
    for (; *fields; fields++)
        cor_set(to, cor_get(from, "metadata", *fields), "metadata", *fields);
}

/* Clients have no say in these: they come from `stored`, or are left for the ledger to make up. */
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

/* Stores `object`, which is consumed, and answers with the result. */
static bool store(const struct attempt *attempt, int status, json_t *object)
{
    const struct cor_route *route = attempt->route;
    if (attempt->writes->fills_defaults && route->kind->fill_defaults && !route->is_status)
        route->kind->fill_defaults(object);
    const json_t *stored = cor_storage_put(attempt->writes->storage, object);
    cor_route_answer(route, status, stored, attempt->answer);
    return true;
}

static bool create(const struct attempt *attempt)
{
    const struct cor_route *route = attempt->route;
    const char *name = cor_name(attempt->body);
    const char *ns = cor_namespace(attempt->body);
    if (!*name)
        return cor_answer_invalid(attempt->answer, name, "metadata.name", "name is required");
    if (*ns && *route->key.ns && !cor_str_equal(ns, route->key.ns))
        return cor_answer_refuse(attempt->answer, 400, "BadRequest",
                                 "the namespace of the object is not that of the request");
    if (attempt->stored)
        return cor_answer_refuse(attempt->answer, 409, "AlreadyExists", "%s \"%s\" already exists",
                                 route->kind->plural, name);

    json_t *object = cor_copy(attempt->body);
    keep_system_fields(object, NULL);
    cor_set_str(object, route->api_version, "apiVersion");
    cor_set_str(object, route->kind->name, "kind");
    cor_set_str(object, *route->key.ns ? route->key.ns : NULL, "metadata", "namespace");
    if (route->kind->has_status)
        cor_unset(object, "status");
    return store(attempt, 201, object);
}

/* Whether `expected` names a value for that metadata field, and the stored object has another. */
static bool differs(const struct attempt *attempt, const json_t *expected, const char *field)
{
    const char *value = cor_get_str(expected, field);
    return value && !cor_is(attempt->stored, value, "metadata", field);
}

static bool refuse_conflict(const struct attempt *attempt)
{
    return cor_answer_refuse(attempt->answer, 409, "Conflict",
                             "%s \"%s\" has been modified since it was read",
                             attempt->route->kind->plural, cor_name(attempt->stored));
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
static bool patch_status(const struct attempt *attempt, const json_t *patched)
{
    json_t *object = cor_copy(attempt->stored);
    cor_set(object, cor_get(patched, "status"), "status");
    return store(attempt, 200, object);
}

static bool patch_object(const struct attempt *attempt, json_t *patched)
{
    const json_t *stored = attempt->stored;
    if (differs(attempt, cor_get(attempt->body, "metadata"), "uid"))
        return cor_answer_invalid(attempt->answer, cor_name(stored), "metadata.uid",
                                  "field is immutable");
    if (cor_is_deleting(stored) && adds_finalizer(patched, stored))
        return cor_answer_invalid(attempt->answer, cor_name(stored), "metadata.finalizers",
                                  "none can be added to an object that is being deleted");

    keep_system_fields(patched, stored);
    copy_metadata(patched, stored, COR_STRINGS("name", "namespace"));
    cor_set(patched, cor_get(stored, "apiVersion"), "apiVersion");
    cor_set(patched, cor_get(stored, "kind"), "kind");
    if (attempt->route->kind->has_status)
        cor_set(patched, cor_get(stored, "status"), "status");

    if (!cor_is_deleting(patched) || cor_len(finalizers(patched)))
        return store(attempt, 200, json_incref(patched));

    /* The last finalizer takes the object with it, and the answer keeps the old version. */
    cor_route_answer(attempt->route, 200, patched, attempt->answer);
    cor_storage_remove(attempt->writes->storage, patched);
    return true;
}

static bool patch(const struct attempt *attempt)
{
    if (!attempt->stored)
        return cor_route_not_found(attempt->route, attempt->answer);
    if (differs(attempt, cor_get(attempt->body, "metadata"), "resourceVersion"))
        return refuse_conflict(attempt);

    json_auto_t *patched = cor_merge_patched_new(attempt->stored, attempt->body);
    return attempt->route->is_status ? patch_status(attempt, patched)
                                     : patch_object(attempt, patched);
}

static bool mark_as_deleting(const struct attempt *attempt)
{
    json_t *object = cor_copy(attempt->stored);
    if (!cor_is_deleting(object)) {
        struct cor_timestamp now = cor_timestamp(cor_loop_unix_seconds(attempt->writes->loop));
        int64_t generation = cor_generation(object);
        cor_set_str(object, now.text, "metadata", "deletionTimestamp");
        cor_set_int(object, 0, "metadata", "deletionGracePeriodSeconds");
        cor_set_int(object, generation + (generation < INT64_MAX), "metadata", "generation");
    }
    return store(attempt, 200, object);
}

/* With no garbage collector, every propagation policy comes to the same. */
static bool erase(const struct attempt *attempt)
{
    const json_t *preconditions = cor_get(attempt->body, "preconditions");
    if (!attempt->stored)
        return cor_route_not_found(attempt->route, attempt->answer);
    if (differs(attempt, preconditions, "uid") ||
        differs(attempt, preconditions, "resourceVersion"))
        return refuse_conflict(attempt);
    if (cor_len(finalizers(attempt->stored)))
        return mark_as_deleting(attempt);

    json_auto_t *success = cor_object_new();
    cor_set_str(success, "v1", "apiVersion");
    cor_set_str(success, "Status", "kind");
    cor_set_str(success, "Success", "status");
    cor_set_str(success, cor_name(attempt->stored), "details", "name");
    cor_set_str(success, cor_uid(attempt->stored), "details", "uid");
    cor_answer_json(attempt->answer, 200, success);
    cor_storage_remove(attempt->writes->storage, attempt->stored);
    return true;
}

struct verb {
    const char *name;
    bool (*carry_out)(const struct attempt *attempt);
};

/* Has no name if the method does not apply to the route. */
static struct verb verb_of(const char *method, const struct cor_route *route)
{
    bool is_object = *route->key.name;
    bool has_scope = *route->key.ns || route->kind->is_cluster_scoped;
    if (cor_str_equal(method, "POST") && !is_object && has_scope)
        return (struct verb){"create", create};
    if (cor_str_equal(method, "PATCH") && is_object)
        return (struct verb){route->is_status ? "status" : "update", patch};
    if (cor_str_equal(method, "DELETE") && is_object && !route->is_status)
        return (struct verb){"delete", erase};
    return (struct verb){0};
}

static bool check_request(const struct cor_request *request, struct verb verb,
                          struct cor_answer *answer)
{
    if (!verb.name)
        return cor_answer_refuse(answer, 405, "MethodNotAllowed", "%s is not supported here",
                                 request->method);
    if (verb.carry_out == patch &&
        !cor_str_equal(request->content_type, "application/merge-patch+json"))
        return cor_answer_refuse(answer, 415, "UnsupportedMediaType",
                                 "only merge patches are supported");
    if (request->body_len > MAX_BODY_BYTES)
        return cor_answer_refuse(answer, 413, "RequestEntityTooLarge",
                                 "the request is larger than %d bytes", MAX_BODY_BYTES);
    return true;
}

static json_t *body_new(const struct cor_request *request, struct cor_answer *answer)
{
    if (!request->body_len)
        return cor_object_new();

    struct cor_error err;
    json_auto_t *body = cor_json_parse(request->body, request->body_len, &err);
    if (cor_as_object(body))
        return cor_take(&body);
    cor_answer_refuse(answer, 400, "BadRequest", "%s",
                      body ? "the body is not an object" : err.message);
    return NULL;
}

static bool is_admitted(const struct cor_writes *writes, const struct cor_fake_server_write *write,
                        struct cor_answer *answer)
{
    const char *message = NULL;
    int status = writes->admit ? writes->admit(writes->admit_arg, write, &message) : 0;
    return !status ||
           cor_answer_refuse(answer, status, cor_usual_reason(status), "%s", message ?: "refused");
}

void cor_writes_answer(const struct cor_writes *writes, const struct cor_route *route,
                       const struct cor_request *request, struct cor_answer *answer)
{
    struct verb verb = verb_of(request->method, route);
    json_auto_t *body = check_request(request, verb, answer) ? body_new(request, answer) : NULL;
    if (!body)
        return;

    struct cor_key key = {route->key.ns, *route->key.name ? route->key.name : cor_name(body)};
    json_auto_t *seen = json_incref((json_t *)cor_storage_get(writes->storage, route->kind, key));
    struct cor_fake_server_write write = {verb.name, route->kind, key, body, seen};
    if (!is_admitted(writes, &write, answer))
        return;

    /* Admission may have changed the object, to play a rival writer. */
    const json_t *stored = cor_storage_get(writes->storage, route->kind, key);
    verb.carry_out(&(struct attempt){writes, route, answer, body, stored});
}
