#include "api_client.h"

#include "base/log.h"
#include "cli/options.h"
#include "client/resource.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    POLL_MS = 100
};

struct api_client *api_client_new(const struct cor_args *args, struct cor_error *err)
{
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    signal(SIGPIPE, SIG_IGN);

    cor_auto(api_client) api = cor_alloc(sizeof *api);
    api->loop = cor_loop_new();
    api->connection = cor_cluster_connection_new(api->loop, args, err);
    if (!api->connection)
        return NULL;
    api->client = cor_client_new(api->loop, cor_connection_transport(api->connection));
    return cor_take(&api);
}

void api_client_free(struct api_client *api)
{
    if (!api)
        return;
    cor_client_free(api->client);
    cor_connection_free(api->connection);
    cor_loop_free(api->loop);
    free(api);
}

/* Sending a request, and running the loop until it is answered. */

struct reply {
    struct cor_loop *loop;
    json_t *body; /* NULL after a failure */
    struct cor_error *err;
};

static void on_reply(void *arg, const struct cor_response *response)
{
    struct reply *reply = arg;
    if (response->error.code == COR_OK)
        reply->body = cor_json_parse(response->body, response->body_len, reply->err);
    else
        *reply->err = response->error;
    cor_loop_stop(reply->loop);
}

static json_t *send_new(struct api_client *api, struct cor_request request, struct cor_error *err)
{
    struct reply reply = {.loop = api->loop, .err = err};
    request.on_done = on_reply;
    request.arg = &reply;
    cor_client_send(api->client, &request);
    cor_loop_run(api->loop);
    return reply.body;
}

static const char *const verbs[] = {
    [COR_OP_GET] = "read",          [COR_OP_CREATE] = "create", [COR_OP_MERGE] = "update",
    [COR_OP_JSON_PATCH] = "update", [COR_OP_DELETE] = "delete",
};

static json_t *operate_new(struct api_client *api, enum cor_operation operation,
                           const struct cor_kind *kind, struct cor_key key, const json_t *body,
                           struct cor_error *err)
{
    cor_auto_buf text = {0};
    if (body)
        cor_json_write(&text, body);

    struct cor_resource resource = cor_resource_of(kind);
    struct reply reply = {.loop = api->loop, .err = err};
    struct cor_request request = {
        .body = text.data,
        .body_len = text.len,
        .on_done = on_reply,
        .arg = &reply,
    };
    if (cor_operation_send(api->client, operation, &resource, key, request, err))
        cor_loop_run(api->loop);
    if (!reply.body)
        cor_wrap(err, "cannot %s %s '%s%s%s'", verbs[operation], kind->name, key.ns,
                 *key.ns ? "/" : "", key.name);
    return reply.body;
}

/* The requests. */

bool api_check_serves(struct api_client *api, const struct cor_kind *kind, const char *server,
                      struct cor_error *err)
{
    cor_auto_buf target = {0};
    cor_api_path(&target, kind->group, kind->versions[0]);
    json_auto_t *group =
        send_new(api, (struct cor_request){.method = "GET", .target = target.data}, err);
    if (!group && err->code != COR_E_NOT_FOUND)
        return cor_wrap(err, "cannot ask the %s what it serves", server);
    return cor_find(cor_get(group, "resources"), "name", kind->plural) ||
           cor_fail(err, COR_E_NOT_FOUND, "the %s has no CRD '%s.%s'", server, kind->plural,
                    kind->group);
}

bool api_get(struct api_client *api, const struct cor_kind *kind, struct cor_key key,
             json_t **found, struct cor_error *err)
{
    *found = operate_new(api, COR_OP_GET, kind, key, NULL, err);
    return *found || err->code == COR_E_NOT_FOUND;
}

json_t *api_list_new(struct api_client *api, const struct cor_kind *kind, const char *ns,
                     const char *selector, struct cor_error *err)
{
    struct cor_resource resource = cor_resource_of(kind);
    cor_auto_buf target = {0};
    if (!cor_collection_path(&target, &resource, ns, err))
        return NULL;
    cor_query_add(&target, "labelSelector", selector);

    struct cor_request request = {
        .method = "GET",
        .target = target.data,
        .accept = COR_ACCEPT_AS("PartialObjectMetadataList"),
    };
    json_auto_t *list = send_new(api, request, err);
    if (!list && err->code != COR_E_NOT_FOUND) {
        cor_wrap(err, "cannot list the %s in namespace '%s'", kind->plural, ns);
        return NULL;
    }
    return cor_copy(cor_get_array(list, "items")) ?: cor_array_new();
}

json_t *api_create_new(struct api_client *api, const struct cor_kind *kind, const json_t *object,
                       struct cor_error *err)
{
    return operate_new(api, COR_OP_CREATE, kind, cor_key_of(object), object, err);
}

json_t *api_ask_new(struct api_client *api, const struct cor_kind *kind, const json_t *review,
                    struct cor_error *err)
{
    struct cor_resource resource = cor_resource_of(kind);
    cor_auto_buf target = {0};
    if (!cor_collection_path(&target, &resource, "", err))
        return NULL;
    cor_auto_buf body = {0};
    cor_json_write(&body, review);

    struct cor_request request = {
        .method = "POST",
        .target = target.data,
        .content_type = "application/json",
        .body = body.data,
        .body_len = body.len,
    };
    json_t *answer = send_new(api, request, err);
    if (!answer)
        cor_wrap(err, "cannot create a %s", kind->name);
    return answer;
}

bool api_patch(struct api_client *api, const struct cor_kind *kind, struct cor_key key,
               const json_t *patch, struct cor_error *err)
{
    json_auto_t *patched = operate_new(api, COR_OP_MERGE, kind, key, patch, err);
    return patched != NULL;
}

/* We use the version that `object` was read in, since another may need a conversion webhook. */
bool api_patch_object(struct api_client *api, const struct cor_kind *kind, const json_t *object,
                      const json_t *patch, struct cor_error *err)
{
    const char *api_version = cor_get_str_or(object, "", "apiVersion");
    const char *slash = strchr(api_version, '/');
    struct cor_kind as_read = *kind;
    as_read.versions = COR_STRINGS(slash ? slash + 1 : api_version);

    enum cor_operation operation = cor_as_array(patch) ? COR_OP_JSON_PATCH : COR_OP_MERGE;
    json_auto_t *patched = operate_new(api, operation, &as_read, cor_key_of(object), patch, err);
    return patched != NULL;
}

bool api_delete(struct api_client *api, const struct cor_kind *kind, const json_t *object,
                struct cor_error *err)
{
    if (!object || cor_is_deleting(object))
        return true;
    json_auto_t *options = cor_object_new();
    cor_set_str(options, cor_uid(object), "preconditions", "uid");
    json_auto_t *reply = operate_new(api, COR_OP_DELETE, kind, cor_key_of(object), options, err);
    return reply || err->code == COR_E_NOT_FOUND;
}

/* Waiting. */

uint64_t api_deadline_ms(const struct api_client *api, unsigned seconds)
{
    return cor_loop_now_ms(api->loop) + seconds * UINT64_C(1000);
}

static void stop_loop(void *loop)
{
    cor_loop_stop(loop);
}

bool api_pause(struct api_client *api, uint64_t deadline_ms)
{
    if (cor_loop_now_ms(api->loop) >= deadline_ms)
        return false;
    struct cor_timer timer;
    cor_timer_init(&timer, api->loop, stop_loop, api->loop);
    cor_timer_start(&timer, POLL_MS);
    cor_loop_run(api->loop);
    return true;
}
