#include "rehearsal/overlay.h"

#include "base/chain.h"
#include "base/map.h"
#include "base/span.h"
#include "offline/route.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct served_kind {
    struct cor_kind kind;
    struct cor_resource resource;
    bool refuses_get;
};

/* An object for which the server in memory answers, or is about to. */
struct claim {
    struct cor_overlay *overlay;
    char *id;
    const struct cor_kind *kind;
    char *ns;
    char *name;
    struct cor_resource resource; /* in the version first asked for */
    bool is_listed;               /* by name, in place of a get */
    struct cor_call *call;        /* while it is being fetched */
    json_t *found;                /* from then until it is copied in; NULL if there is none */
    bool is_copied;
    bool is_permanent; /* otherwise it was only read, and is let go at the next exchange */
};

/* A request: what the transport hands out as a transfer. With neither of the two, it is held. */
struct errand {
    struct cor_link link;
    struct cor_overlay *overlay;
    struct cor_request request;
    struct cor_call *call;         /* to the cluster */
    struct cor_transfer *transfer; /* to the server in memory */
};

struct cor_overlay {
    struct cor_transport transport;
    struct cor_loop *real_loop;
    struct cor_client *cluster;
    struct cor_server *server;
    struct cor_vec kinds;

    struct cor_map claims;   /* by id */
    struct cor_vec fetching; /* the claims since the last exchange, in order */
    struct cor_vec fetched;  /* those of the last exchange */
    struct cor_chain held;   /* of errands, in order */
    size_t calls;

    struct cor_error failure;
    struct cor_overlay_traffic traffic;
};

static struct served_kind *find_served(const struct cor_overlay *overlay,
                                       const struct cor_kind *kind)
{
    cor_vec_each (struct served_kind, served, &overlay->kinds) {
        if (cor_kind_equal(&served->kind, kind))
            return served;
    }
    return NULL;
}

/* Calls to the cluster. */

static struct cor_call *ask_cluster(struct cor_overlay *overlay, struct cor_request request)
{
    request.method = "GET";
    overlay->calls++;
    return cor_client_send(overlay->cluster, &request);
}

static void end_call(struct cor_overlay *overlay)
{
    if (--overlay->calls == 0)
        cor_loop_stop(overlay->real_loop);
}

/* Claims. */

static void claim_free(struct claim *claim)
{
    cor_call_cancel(claim->call);
    json_decref(claim->found);
    free(claim->id);
    free(claim->ns);
    free(claim->name);
    free(claim);
}

static void fail_claim(const struct claim *claim, struct cor_error *err)
{
    cor_wrap(err, "cannot read %s '%s%s%s'", claim->kind->name, claim->ns, *claim->ns ? "/" : "",
             claim->name);
    if (claim->overlay->failure.code == COR_OK)
        claim->overlay->failure = *err;
}

/* A list's items say neither their version nor their kind. */
static void keep(struct claim *claim, const json_t *object)
{
    cor_auto_free char *api_version =
        cor_api_version_new(claim->resource.group, claim->resource.version);
    claim->found = cor_copy(object);
    cor_set_str(claim->found, api_version, "apiVersion");
    cor_set_str(claim->found, claim->kind->name, "kind");
    cor_unset(claim->found, "metadata", "managedFields");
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
        find_served(claim->overlay, claim->kind)->refuses_get = true;
        fetch(claim);
    } else if (take_reply(claim, response, &err)) {
        claim->overlay->traffic.copied_objects++;
    } else {
        fail_claim(claim, &err);
    }
    end_call(claim->overlay);
}

static bool add_list_by_name(struct cor_buf *target, const struct claim *claim,
                             struct cor_error *err)
{
    cor_auto_buf selector = {0};
    cor_buf_add_str(&selector, "metadata.name=");
    for (const char *c = claim->name; *c; c++) {
        if (strchr("\\,=", *c))
            cor_buf_add_char(&selector, '\\');
        cor_buf_add_char(&selector, *c);
    }
    if (!cor_collection_path(target, &claim->resource, claim->ns, err))
        return false;
    cor_query_add(target, "fieldSelector", selector.data);
    return true;
}

/* Coracle's own roles may list kinds that they may not get. That is slower, but does as well. */
static void fetch(struct claim *claim)
{
    struct cor_error err;
    cor_auto_buf target = {0};
    struct cor_key key = {claim->ns, claim->name};
    claim->is_listed = find_served(claim->overlay, claim->kind)->refuses_get;
    if (claim->is_listed ? add_list_by_name(&target, claim, &err)
                         : cor_object_path(&target, &claim->resource, key, &err))
        claim->call = ask_cluster(
            claim->overlay,
            (struct cor_request){.target = target.data, .on_done = on_fetched, .arg = claim});
    else
        fail_claim(claim, &err);
}

static struct claim *claim_make(struct cor_overlay *overlay, const struct cor_kind *kind,
                                struct cor_key key, const char *api_version)
{
    cor_auto_free char *id = cor_format("%s/%s/%s/%s", kind->group, kind->name, key.ns, key.name);
    struct claim *claim = cor_map_get(&overlay->claims, id);
    if (claim)
        return claim;

    claim = cor_alloc(sizeof *claim);
    *claim = (struct claim){
        .overlay = overlay,
        .id = cor_take(&id),
        .kind = kind,
        .ns = cor_str_copy(key.ns),
        .name = cor_str_copy(key.name),
        .resource = find_served(overlay, kind)->resource,
    };
    const char *slash = strchr(api_version, '/');
    snprintf(claim->resource.version, sizeof claim->resource.version, "%s",
             slash ? slash + 1 : api_version);
    cor_map_put(&overlay->claims, claim->id, claim);
    cor_vec_push(&overlay->fetching, claim);
    fetch(claim);
    return claim;
}

void cor_overlay_claim(struct cor_overlay *overlay, const struct cor_kind *kind,
                       const json_t *object)
{
    const char *api_version = cor_get_str_or(object, "", "apiVersion");
    claim_make(overlay, kind, cor_key_of(object), api_version)->is_permanent = true;
}

/* A controller may read every object of a fleet, and they must not all stay parsed. */
static void let_go_of_reads(struct cor_overlay *overlay)
{
    cor_vec_each (struct claim, claim, &overlay->fetched) {
        if (claim->is_permanent)
            continue;
        cor_ledger_forget(cor_server_ledger(overlay->server), claim->kind,
                          (struct cor_key){claim->ns, claim->name});
        claim_free(cor_map_remove(&overlay->claims, claim->id));
    }
    cor_vec_release(&overlay->fetched);
}

/* In the order asked for, not that of the replies, so that one cluster always gives one result. */
static void copy_in(struct cor_overlay *overlay)
{
    cor_vec_each (struct claim, claim, &overlay->fetching) {
        if (claim->found)
            cor_ledger_import(cor_server_ledger(overlay->server), cor_take(&claim->found));
        claim->is_copied = true;
        cor_vec_push(&overlay->fetched, claim);
    }
    cor_vec_release(&overlay->fetching);
}

/* Errands. */

static bool pass_data(void *arg, const char *data, size_t len)
{
    struct errand *errand = arg;
    if (errand->call)
        errand->overlay->traffic.listed_bytes += len;
    return errand->request.on_data(errand->request.arg, data, len);
}

static void pass_response(void *arg, const struct cor_response *response)
{
    struct errand errand = *(struct errand *)arg;
    free(arg);

    errand.request.on_done(errand.request.arg, response);
    if (errand.call)
        end_call(errand.overlay);
}

static struct cor_request relayed(struct errand *errand)
{
    struct cor_request request = errand->request;
    request.may_send = NULL;
    request.on_data = request.on_data ? pass_data : NULL;
    request.on_done = pass_response;
    request.arg = errand;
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
    if (!route || !find_served(overlay, route->kind))
        return MEMORY; /* such as an Event */

    cor_auto_free char *name = addressed_name_new(route, request);
    struct cor_key key = {route->key.ns, name ?: ""};
    struct claim *claim = claim_make(overlay, route->kind, key, route->api_version);
    claim->is_permanent |= is_write;
    return claim->is_copied ? MEMORY : NOWHERE_YET;
}

static void dispatch(struct errand *errand)
{
    struct cor_overlay *overlay = errand->overlay;
    struct cor_route route = {0};
    struct cor_answer refusal = {0};
    bool is_known =
        cor_route_parse(&route, cor_server_offering(overlay->server), &errand->request, &refusal);
    enum destination destination =
        destination_of(overlay, is_known ? &route : NULL, &errand->request);
    cor_route_release(&route);
    cor_buf_release(&refusal.body);

    struct cor_transport *memory = cor_server_transport(overlay->server);
    struct cor_request request = relayed(errand);
    if (destination == CLUSTER)
        errand->call = ask_cluster(overlay, request);
    else if (destination == MEMORY)
        errand->transfer = memory->start(memory, &request);
    else
        cor_chain_append(&overlay->held, &errand->link);
}

static void dispatch_held(struct cor_overlay *overlay)
{
    for (size_t left = overlay->held.len; left > 0; left--)
        dispatch(cor_container_of(cor_chain_shift(&overlay->held), struct errand, link));
}

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    struct errand *errand = cor_alloc(sizeof *errand);
    errand->overlay = cor_container_of(transport, struct cor_overlay, transport);
    errand->request = *request;
    dispatch(errand);
    return (struct cor_transfer *)errand;
}

static void cancel(struct cor_transport *transport, struct cor_transfer *transfer)
{
    struct cor_overlay *overlay = cor_container_of(transport, struct cor_overlay, transport);
    struct cor_transport *memory = cor_server_transport(overlay->server);
    struct errand *errand = (struct errand *)transfer;
    if (errand->call) {
        cor_call_cancel(errand->call);
        overlay->calls--;
    } else if (errand->transfer) {
        memory->cancel(memory, errand->transfer);
    } else {
        cor_chain_remove(&overlay->held, &errand->link);
    }
    free(errand);
}

struct cor_overlay *cor_overlay_new(struct cor_loop *loop, struct cor_loop *real_loop,
                                    struct cor_transport *cluster)
{
    struct cor_overlay *overlay = cor_alloc(sizeof *overlay);
    overlay->transport = (struct cor_transport){.start = start, .cancel = cancel};
    overlay->real_loop = real_loop;
    overlay->cluster = cor_client_new(real_loop, cluster);
    overlay->server = cor_server_layer_new(loop);
    cor_client_hold_writes(overlay->cluster);
    return overlay;
}

void cor_overlay_free(struct cor_overlay *overlay)
{
    if (!overlay)
        return;
    assert(overlay->held.len == 0);
    cor_map_each (struct claim, claim, &overlay->claims)
        claim_free(claim);
    cor_map_release(&overlay->claims);
    cor_vec_release(&overlay->fetching);
    cor_vec_release(&overlay->fetched);
    cor_client_free(overlay->cluster);
    cor_server_free(overlay->server);
    cor_vec_each (struct served_kind, served, &overlay->kinds)
        free(served);
    cor_vec_release(&overlay->kinds);
    free(overlay);
}

struct cor_transport *cor_overlay_transport(struct cor_overlay *overlay)
{
    return &overlay->transport;
}

struct cor_server *cor_overlay_server(struct cor_overlay *overlay)
{
    return overlay->server;
}

void cor_overlay_serve(struct cor_overlay *overlay, const struct cor_kind *kind,
                       const struct cor_resource *resource)
{
    if (find_served(overlay, kind))
        return;

    struct served_kind *served = cor_alloc(sizeof *served);
    *served = (struct served_kind){.kind = *kind, .resource = *resource};
    served->kind.plural = served->resource.plural;
    served->kind.is_cluster_scoped = !resource->is_namespaced;
    served->kind.has_status = resource->has_status;
    served->kind.takes_any_version = true;
    cor_vec_push(&overlay->kinds, served);
    cor_server_serve(overlay->server, &served->kind, true);
    dispatch_held(overlay);
}

const struct cor_kind *cor_overlay_kind_of(const struct cor_overlay *overlay, const json_t *object)
{
    cor_vec_each (const struct served_kind, served, &overlay->kinds) {
        if (cor_is_kind(object, &served->kind))
            return &served->kind;
    }
    return NULL;
}

bool cor_overlay_exchange(struct cor_overlay *overlay)
{
    if (overlay->calls == 0 || cor_overlay_failure(overlay))
        return false;
    let_go_of_reads(overlay);
    while (overlay->calls > 0)
        cor_loop_run(overlay->real_loop);
    if (cor_overlay_failure(overlay))
        return false;

    copy_in(overlay);
    dispatch_held(overlay);
    return true;
}

const struct cor_error *cor_overlay_failure(const struct cor_overlay *overlay)
{
    return overlay->failure.code == COR_OK ? NULL : &overlay->failure;
}

struct cor_overlay_traffic cor_overlay_traffic(const struct cor_overlay *overlay)
{
    return overlay->traffic;
}
