#include "join/hub.h"

#include "base/log.h"
#include "cli/options.h"
#include "client/resource.h"

#include <signal.h>
#include <stdlib.h>

enum {
    POLL_MS = 100
};

struct hub *hub_new(const struct cor_args *args, struct cor_error *err)
{
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    signal(SIGPIPE, SIG_IGN);

    cor_auto(hub) hub = cor_alloc(sizeof *hub);
    hub->loop = cor_loop_new();
    hub->connection = cor_cluster_connection_new(hub->loop, args, err);
    if (!hub->connection)
        return NULL;
    hub->client = cor_client_new(hub->loop, cor_connection_transport(hub->connection));
    return cor_take(&hub);
}

void hub_free(struct hub *hub)
{
    if (!hub)
        return;
    cor_client_free(hub->client);
    cor_connection_free(hub->connection);
    cor_loop_free(hub->loop);
    free(hub);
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

static json_t *send_new(struct hub *hub, struct cor_request request, struct cor_error *err)
{
    struct reply reply = {.loop = hub->loop, .err = err};
    request.on_done = on_reply;
    request.arg = &reply;
    cor_client_send(hub->client, &request);
    cor_loop_run(hub->loop);
    return reply.body;
}

static const char *const verbs[] = {
    [COR_OP_GET] = "read",
    [COR_OP_CREATE] = "create",
    [COR_OP_MERGE] = "update",
    [COR_OP_DELETE] = "delete",
};

static json_t *operate_new(struct hub *hub, enum cor_operation operation,
                           const struct cor_kind *kind, struct cor_key key, const json_t *body,
                           struct cor_error *err)
{
    cor_auto_buf text = {0};
    if (body)
        cor_json_write(&text, body);

    struct cor_resource resource = cor_resource_of(kind);
    struct reply reply = {.loop = hub->loop, .err = err};
    struct cor_request request = {
        .body = text.data,
        .body_len = text.len,
        .on_done = on_reply,
        .arg = &reply,
    };
    if (cor_operation_send(hub->client, operation, &resource, key, request, err))
        cor_loop_run(hub->loop);
    if (!reply.body)
        cor_wrap(err, "cannot %s %s '%s%s%s'", verbs[operation], kind->name, key.ns,
                 *key.ns ? "/" : "", key.name);
    return reply.body;
}

/* The requests. */

bool hub_check_serves(struct hub *hub, const struct cor_kind *kind, struct cor_error *err)
{
    cor_auto_buf target = {0};
    cor_api_path(&target, kind->group, kind->versions[0]);
    json_auto_t *group =
        send_new(hub, (struct cor_request){.method = "GET", .target = target.data}, err);
    if (!group && err->code != COR_E_NOT_FOUND)
        return cor_wrap(err, "cannot ask the hub what it serves");
    return cor_find(cor_get(group, "resources"), "name", kind->plural) ||
           cor_fail(err, COR_E_NOT_FOUND, "the hub has no CRD '%s.%s'", kind->plural, kind->group);
}

bool hub_get(struct hub *hub, const struct cor_kind *kind, struct cor_key key, json_t **found,
             struct cor_error *err)
{
    *found = operate_new(hub, COR_OP_GET, kind, key, NULL, err);
    return *found || err->code == COR_E_NOT_FOUND;
}

json_t *hub_list_new(struct hub *hub, const struct cor_kind *kind, const char *ns,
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
    json_auto_t *list = send_new(hub, request, err);
    if (!list && err->code != COR_E_NOT_FOUND) {
        cor_wrap(err, "cannot list the %s in namespace '%s'", kind->plural, ns);
        return NULL;
    }
    return cor_copy(cor_get_array(list, "items")) ?: cor_array_new();
}

json_t *hub_create_new(struct hub *hub, const struct cor_kind *kind, const json_t *object,
                       struct cor_error *err)
{
    return operate_new(hub, COR_OP_CREATE, kind, cor_key_of(object), object, err);
}

json_t *hub_ask_new(struct hub *hub, const struct cor_kind *kind, const json_t *review,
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
    json_t *answer = send_new(hub, request, err);
    if (!answer)
        cor_wrap(err, "cannot create a %s", kind->name);
    return answer;
}

bool hub_patch(struct hub *hub, const struct cor_kind *kind, struct cor_key key,
               const json_t *patch, struct cor_error *err)
{
    json_auto_t *patched = operate_new(hub, COR_OP_MERGE, kind, key, patch, err);
    return patched != NULL;
}

bool hub_delete(struct hub *hub, const struct cor_kind *kind, const json_t *object,
                struct cor_error *err)
{
    if (!object || cor_is_deleting(object))
        return true;
    json_auto_t *options = cor_object_new();
    cor_set_str(options, cor_uid(object), "preconditions", "uid");
    json_auto_t *reply = operate_new(hub, COR_OP_DELETE, kind, cor_key_of(object), options, err);
    return reply || err->code == COR_E_NOT_FOUND;
}

/* Waiting. */

uint64_t hub_deadline_ms(const struct hub *hub, unsigned seconds)
{
    return cor_loop_now_ms(hub->loop) + seconds * UINT64_C(1000);
}

static void stop_loop(void *loop)
{
    cor_loop_stop(loop);
}

bool hub_pause(struct hub *hub, uint64_t deadline_ms)
{
    if (cor_loop_now_ms(hub->loop) >= deadline_ms)
        return false;
    struct cor_timer timer;
    cor_timer_init(&timer, hub->loop, stop_loop, hub->loop);
    cor_timer_start(&timer, POLL_MS);
    cor_loop_run(hub->loop);
    return true;
}

enum cor_exit hub_complain(const struct cor_error *err)
{
    cor_complain(err->message);
    if (err->code == COR_E_FORBIDDEN)
        cor_remark("Run this as an administrator of the hub. It goes on where it stopped.");
    return COR_EXIT_FAILED;
}
