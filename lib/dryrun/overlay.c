#include "dryrun/overlay.h"

#include "base/dlist.h"
#include "base/map.h"
#include "fake/request.h"
#include "object/key_text.h"
#include "json/span.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

/* A request: what the transport hands out as a transfer. With neither of the two, it is held. */
struct transfer {
    struct cor_link link;
    struct cor_overlay *overlay;
    struct cor_request request;
    struct cor_call *call;      /* to the cluster */
    struct cor_transfer *local; /* to the server in memory */
};

struct cor_overlay {
    struct cor_transport transport;
    struct cor_loop *real_loop;
    struct cor_client *cluster;
    struct cor_fake_server *server;
    struct cor_importer *importer;

    struct cor_dlist held; /* of errands, in order */
    size_t calls;          /* the errands that wait for the cluster */
    size_t listed_bytes;
};

static bool pass_data(void *arg, const char *data, size_t len)
{
    struct transfer *transfer = arg;
    if (transfer->call)
        transfer->overlay->listed_bytes += len;
    return transfer->request.on_data(transfer->request.arg, data, len);
}

static void pass_response(void *arg, const struct cor_response *response)
{
    struct transfer transfer = *(struct transfer *)arg;
    free(arg);

    transfer.request.on_done(transfer.request.arg, response);
    if (transfer.call && --transfer.overlay->calls == 0)
        cor_loop_stop(transfer.overlay->real_loop);
}

static struct cor_request relayed(struct transfer *transfer)
{
    struct cor_request request = transfer->request;
    request.may_send = NULL;
    request.on_data = request.on_data ? pass_data : NULL;
    request.on_done = pass_response;
    request.arg = transfer;
    return request;
}

enum destination {
    CLUSTER,
    MEMORY,
    NOWHERE_YET,
};

static char *addressed_name_new(const struct cor_route *route, const struct cor_request *request)
{
    if (*route->key.name)
        return cor_str_copy(route->key.name);
    struct cor_span created = cor_span_of(request->body, request->body_len);
    return cor_span_str_new(cor_span_get(cor_span_get(created, "metadata"), "name"));
}

/* `route` is NULL unless the server in memory knows the request's path. */
static enum destination destination_of(struct cor_overlay *overlay, const struct cor_route *route,
                                       const struct cor_request *request)
{
    bool is_write = !cor_str_equal(request->method, "GET");
    if (request->is_watch)
        return route ? MEMORY : NOWHERE_YET;
    if (!is_write && (!route || !*route->key.name))
        return CLUSTER;
    if (!route || !cor_importer_has_kind(overlay->importer, route->kind))
        return MEMORY; /* such as an Event */

    cor_auto_free char *name = addressed_name_new(route, request);
    struct cor_key key = {route->key.ns, name ?: ""};
    bool is_in =
        cor_importer_claim(overlay->importer, route->kind, key, route->api_version, is_write);
    return is_in ? MEMORY : NOWHERE_YET;
}

static void dispatch(struct transfer *transfer)
{
    struct cor_overlay *overlay = transfer->overlay;
    struct cor_route route = {0};
    struct cor_answer refusal = {0};
    bool is_known = cor_route_parse(&route, cor_fake_server_discovery(overlay->server),
                                    &transfer->request, &refusal);
    enum destination destination =
        destination_of(overlay, is_known ? &route : NULL, &transfer->request);
    cor_route_release(&route);
    cor_buf_release(&refusal.body);

    struct cor_transport *memory = cor_fake_server_transport(overlay->server);
    struct cor_request request = relayed(transfer);
    switch (destination) {
    case CLUSTER:
        overlay->calls++;
        transfer->call = cor_client_send(overlay->cluster, &request);
        break;
    case MEMORY:
        transfer->local = memory->start(memory, &request);
        break;
    case NOWHERE_YET:
        cor_dlist_append(&overlay->held, &transfer->link);
        break;
    }
}

static void dispatch_held(struct cor_overlay *overlay)
{
    for (size_t left = overlay->held.len; left > 0; left--)
        dispatch(cor_container_of(cor_dlist_shift(&overlay->held), struct transfer, link));
}

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    struct transfer *transfer = cor_alloc(sizeof *transfer);
    transfer->overlay = cor_container_of(transport, struct cor_overlay, transport);
    transfer->request = *request;
    dispatch(transfer);
    return (struct cor_transfer *)transfer;
}

static void cancel(struct cor_transport *transport, struct cor_transfer *local)
{
    struct cor_overlay *overlay = cor_container_of(transport, struct cor_overlay, transport);
    struct cor_transport *memory = cor_fake_server_transport(overlay->server);
    struct transfer *transfer = (struct transfer *)local;
    if (transfer->call) {
        cor_call_cancel(transfer->call);
        overlay->calls--;
    } else if (transfer->local) {
        memory->cancel(memory, transfer->local);
    } else {
        cor_dlist_remove(&overlay->held, &transfer->link);
    }
    free(transfer);
}

struct cor_overlay *cor_overlay_new(struct cor_loop *loop, struct cor_loop *real_loop,
                                    struct cor_transport *cluster)
{
    struct cor_overlay *overlay = cor_alloc(sizeof *overlay);
    overlay->transport = (struct cor_transport){.start = start, .cancel = cancel};
    overlay->real_loop = real_loop;
    overlay->cluster = cor_client_new(real_loop, cluster);
    overlay->server = cor_fake_server_layer_new(loop);
    overlay->importer = cor_importer_new(real_loop, overlay->cluster, overlay->server);
    cor_client_hold_writes(overlay->cluster);
    return overlay;
}

void cor_overlay_free(struct cor_overlay *overlay)
{
    if (!overlay)
        return;
    assert(overlay->held.len == 0);
    cor_importer_free(overlay->importer);
    cor_client_free(overlay->cluster);
    cor_fake_server_free(overlay->server);
    free(overlay);
}

struct cor_transport *cor_overlay_transport(struct cor_overlay *overlay)
{
    return &overlay->transport;
}

struct cor_fake_server *cor_overlay_server(struct cor_overlay *overlay)
{
    return overlay->server;
}

void cor_overlay_serve(struct cor_overlay *overlay, const struct cor_kind *kind,
                       const struct cor_resource *resource)
{
    cor_importer_add_kind(overlay->importer, kind, resource);
    dispatch_held(overlay);
}

const struct cor_kind *cor_overlay_kind_of(const struct cor_overlay *overlay, const json_t *object)
{
    return cor_importer_kind_of(overlay->importer, object);
}

void cor_overlay_claim(struct cor_overlay *overlay, const struct cor_kind *kind,
                       const json_t *object)
{
    cor_importer_claim(overlay->importer, kind, cor_key_of(object),
                       cor_get_str_or(object, "", "apiVersion"), true);
}

static bool is_waiting(const struct cor_overlay *overlay)
{
    return overlay->calls > 0 || cor_importer_is_fetching(overlay->importer);
}

bool cor_overlay_exchange(struct cor_overlay *overlay)
{
    if (!is_waiting(overlay) || cor_overlay_failure(overlay))
        return false;
    cor_importer_let_go_of_reads(overlay->importer);
    while (is_waiting(overlay))
        cor_loop_run(overlay->real_loop);
    if (cor_overlay_failure(overlay))
        return false;

    cor_importer_copy_in(overlay->importer);
    dispatch_held(overlay);
    return true;
}

const struct cor_error *cor_overlay_failure(const struct cor_overlay *overlay)
{
    return cor_importer_failure(overlay->importer);
}

struct cor_overlay_traffic cor_overlay_traffic(const struct cor_overlay *overlay)
{
    return (struct cor_overlay_traffic){overlay->listed_bytes,
                                        cor_importer_replies(overlay->importer)};
}

struct served_kind {
    struct cor_kind kind;
    struct cor_resource resource;
    bool refuses_get;
};

/* An object for which the server in memory answers, or is about to. */
struct claim {
    struct cor_importer *importer;
    const struct cor_kind *kind;
    char *ns;
    char *name;
    struct cor_resource resource; /* in the version first asked for */
    bool is_listed;               /* by name, in place of a get */
    struct cor_call *call;        /* while it is being fetched */
    json_t *found;                /* from then until it is copied in; NULL if there is none */
    bool is_copied;
    bool is_permanent; /* otherwise it was only read, and is let go soon */
    char id[];
};

struct cor_importer {
    struct cor_loop *real_loop;
    struct cor_client *cluster;
    struct cor_fake_server *server;
    struct cor_vec kinds;

    struct cor_map claims;   /* by id */
    struct cor_vec fetching; /* the claims that are yet to be copied in, in order */
    struct cor_vec fetched;  /* those that were copied in last */
    size_t calls;
    size_t replies;
    struct cor_error failure;
};

static struct served_kind *find_served(const struct cor_importer *importer,
                                       const struct cor_kind *kind)
{
    cor_vec_each (struct served_kind, served, &importer->kinds) {
        if (cor_kind_equal(&served->kind, kind))
            return served;
    }
    return NULL;
}

static void claim_free(struct claim *claim)
{
    cor_call_cancel(claim->call);
    json_decref(claim->found);
    free(claim->ns);
    free(claim->name);
    free(claim);
}

static void fail_claim(const struct claim *claim, struct cor_error *err)
{
    cor_wrap(err, "cannot read %s '%s%s%s'", claim->kind->name, claim->ns, *claim->ns ? "/" : "",
             claim->name);
    if (claim->importer->failure.code == COR_OK)
        claim->importer->failure = *err;
}

/* A list's items say neither their version nor their kind. */
static void keep(struct claim *claim, const json_t *object)
{
    cor_auto_free char *api_version =
        cor_api_version_new(claim->resource.group, claim->resource.version);
    claim->found = cor_copy(object);
    cor_set_str(claim->found, api_version, "apiVersion");
    cor_set_str(claim->found, claim->kind->name, "kind");
}

static bool take_reply(struct claim *claim, const struct cor_response *response,
                       struct cor_error *err)
{
    *err = response->error;
    if (err->code == COR_E_NOT_FOUND && !claim->is_listed)
        return *response->body == '{'; /* without a Status, it is the kind that has gone */
    json_auto_t *reply =
        err->code == COR_OK ? cor_json_parse(response->body, response->body_len, err) : NULL;
    if (!reply)
        return false;

    if (claim->is_listed && cor_has(reply, "metadata", "resourceVersion") &&
        cor_len(cor_get(reply, "items")) == 0)
        return true;
    const json_t *object = claim->is_listed ? cor_at(cor_get(reply, "items"), 0) : reply;
    if (!cor_str_equal(cor_name(object), claim->name))
        return cor_fail(err, COR_E_UNAVAILABLE, "the reply is not that object");
    keep(claim, object);
    return true;
}

static void fetch(struct claim *claim);

static void on_fetched(void *arg, const struct cor_response *response)
{
    struct claim *claim = arg;
    struct cor_error err;
    claim->call = NULL;
    if (response->error.code == COR_E_FORBIDDEN && !claim->is_listed) {
        find_served(claim->importer, claim->kind)->refuses_get = true;
        fetch(claim);
    } else if (take_reply(claim, response, &err)) {
        claim->importer->replies++;
    } else {
        fail_claim(claim, &err);
    }
    if (--claim->importer->calls == 0)
        cor_loop_stop(claim->importer->real_loop);
}

static bool add_list_by_name(struct cor_buf *target, const struct claim *claim,
                             struct cor_error *err)
{
    cor_auto_free char *selector = cor_name_selector_new(claim->name);
    if (!cor_collection_path(target, &claim->resource, claim->ns, err))
        return false;
    cor_query_add(target, "fieldSelector", selector);
    return true;
}

/* Coracle's own roles may list kinds that they may not get. That is slower, but does as well. */
static void fetch(struct claim *claim)
{
    struct cor_error err;
    cor_auto_buf target = {0};
    struct cor_key key = {claim->ns, claim->name};
    claim->is_listed = find_served(claim->importer, claim->kind)->refuses_get;
    if (!(claim->is_listed ? add_list_by_name(&target, claim, &err)
                           : cor_object_path(&target, &claim->resource, key, &err))) {
        fail_claim(claim, &err);
        return;
    }
    struct cor_request request = {
        .method = "GET", .target = target.data, .on_done = on_fetched, .arg = claim};
    claim->importer->calls++;
    claim->call = cor_client_send(claim->importer->cluster, &request);
}

static struct claim *claim_make(struct cor_importer *importer, const struct cor_kind *kind,
                                struct cor_key key, const char *api_version)
{
    cor_auto_free char *id = cor_format("%s/%s/%s/%s", kind->group, kind->name, key.ns, key.name);
    struct claim *claim = cor_map_get(&importer->claims, id);
    if (claim)
        return claim;

    claim = cor_map_add(&importer->claims, id, struct claim, id);
    claim->importer = importer;
    claim->kind = kind;
    claim->ns = cor_str_copy(key.ns);
    claim->name = cor_str_copy(key.name);
    claim->resource = find_served(importer, kind)->resource;
    snprintf(claim->resource.version, sizeof claim->resource.version, "%s",
             cor_api_version_in_group(api_version));
    cor_vec_push(&importer->fetching, claim);
    fetch(claim);
    return claim;
}

bool cor_importer_claim(struct cor_importer *importer, const struct cor_kind *kind,
                        struct cor_key key, const char *api_version, bool is_permanent)
{
    struct claim *claim = claim_make(importer, kind, key, api_version);
    claim->is_permanent |= is_permanent;
    return claim->is_copied;
}

void cor_importer_let_go_of_reads(struct cor_importer *importer)
{
    cor_vec_each (struct claim, claim, &importer->fetched) {
        if (claim->is_permanent)
            continue;
        cor_storage_forget(cor_fake_server_storage(importer->server), claim->kind,
                           (struct cor_key){claim->ns, claim->name});
        claim_free(cor_map_remove(&importer->claims, claim->id));
    }
    cor_vec_release(&importer->fetched);
}

/* In the order asked for, not that of the replies, so that one cluster always gives one result. */
void cor_importer_copy_in(struct cor_importer *importer)
{
    cor_vec_each (struct claim, claim, &importer->fetching) {
        if (claim->found)
            cor_storage_import(cor_fake_server_storage(importer->server), cor_take(&claim->found));
        claim->is_copied = true;
        cor_vec_push(&importer->fetched, claim);
    }
    cor_vec_release(&importer->fetching);
}

void cor_importer_add_kind(struct cor_importer *importer, const struct cor_kind *kind,
                           const struct cor_resource *resource)
{
    if (find_served(importer, kind))
        return;

    struct served_kind *served = cor_alloc(sizeof *served);
    *served = (struct served_kind){.kind = *kind, .resource = *resource};
    served->kind.plural = served->resource.plural;
    served->kind.is_cluster_scoped = !resource->is_namespaced;
    served->kind.has_status = resource->has_status;
    served->kind.takes_any_version = true;
    cor_vec_push(&importer->kinds, served);
    cor_fake_server_serve(importer->server, &served->kind, true);
}

const struct cor_kind *cor_importer_kind_of(const struct cor_importer *importer,
                                            const json_t *object)
{
    cor_vec_each (const struct served_kind, served, &importer->kinds) {
        if (cor_is_kind(object, &served->kind))
            return &served->kind;
    }
    return NULL;
}

bool cor_importer_has_kind(const struct cor_importer *importer, const struct cor_kind *kind)
{
    return find_served(importer, kind) != NULL;
}

struct cor_importer *cor_importer_new(struct cor_loop *real_loop, struct cor_client *cluster,
                                      struct cor_fake_server *server)
{
    struct cor_importer *importer = cor_alloc(sizeof *importer);
    *importer = (struct cor_importer){.real_loop = real_loop, .cluster = cluster, .server = server};
    return importer;
}

void cor_importer_free(struct cor_importer *importer)
{
    if (!importer)
        return;
    cor_map_each (struct claim, claim, &importer->claims)
        claim_free(claim);
    cor_map_release(&importer->claims);
    cor_vec_release(&importer->fetching);
    cor_vec_release(&importer->fetched);
    cor_vec_each (struct served_kind, served, &importer->kinds)
        free(served);
    cor_vec_release(&importer->kinds);
    free(importer);
}

bool cor_importer_is_fetching(const struct cor_importer *importer)
{
    return importer->calls > 0;
}

size_t cor_importer_replies(const struct cor_importer *importer)
{
    return importer->replies;
}

const struct cor_error *cor_importer_failure(const struct cor_importer *importer)
{
    return importer->failure.code == COR_OK ? NULL : &importer->failure;
}
