#include "dryrun/overlay.h"

#include "base/map.h"
#include "external/dialer.h"
#include "fake/request.h"
#include "object/object.h"
#include "json/span.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

struct cor_overlay {
    struct cor_transport transport;
    struct cor_loop *real_loop;
    struct cor_client *cluster;
    struct cor_dialer *dialer;
    struct cor_client *outside;
    struct cor_fake_server *server;
    struct cor_vec kinds;  /* of struct served_kind */
    struct cor_dlist held; /* of struct transfer, in order */
    size_t calls;          /* real ones that have not ended, of transfers and imports alike */

    struct cor_map imports;  /* by id */
    struct cor_vec fetching; /* the imports that are yet to be copied in, in order */
    struct cor_vec fetched;  /* those that the last wait copied in */

    struct cor_overlay_traffic traffic;
    struct cor_error failure;
};

struct served_kind {
    struct cor_kind kind;
    struct cor_resource resource;
    bool refuses_get;
};

/* An object of the cluster that has been copied into the fake server, or is about to be. */
struct import {
    struct cor_overlay *overlay;
    struct served_kind *served;
    char *ns;
    char *name;
    struct cor_resource resource; /* in the version first asked for */
    bool is_listed;               /* by name, in place of a get */
    struct cor_call *call;        /* while it is being fetched */
    json_t *found;                /* from then until it is copied in; NULL if there is none */
    bool is_copied;
    bool is_written; /* then it must stay, since another fetch would undo the write */
    char id[];
};

/* What the transport hands out as a struct cor_transfer. With neither pointer set, it is held. */
struct transfer {
    struct cor_link link;
    struct cor_overlay *overlay;
    struct cor_request request;
    struct cor_call *call;      /* to the cluster or the outside */
    struct cor_transfer *local; /* to the fake server */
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

static void end_call(struct cor_overlay *overlay)
{
    if (--overlay->calls == 0)
        cor_loop_stop(overlay->real_loop);
}

/* Importing objects. */

static void import_free(struct import *import)
{
    cor_call_cancel(import->call);
    json_decref(import->found);
    free(import->ns);
    free(import->name);
    free(import);
}

static void fail_import(const struct import *import, struct cor_error *err)
{
    cor_wrap(err, "cannot read %s '%s%s%s'", import->served->kind.name, import->ns,
             *import->ns ? "/" : "", import->name);
    if (import->overlay->failure.code == COR_OK)
        import->overlay->failure = *err;
}

/* A list's items say neither their version nor their kind. */
static void keep(struct import *import, const json_t *object)
{
    cor_auto_free char *api_version =
        cor_api_version_new(import->resource.group, import->resource.version);
    import->found = cor_copy(object);
    cor_set_str(import->found, api_version, "apiVersion");
    cor_set_str(import->found, import->served->kind.name, "kind");
}

static bool take_reply(struct import *import, const struct cor_response *response,
                       struct cor_error *err)
{
    *err = response->error;
    if (err->code == COR_E_NOT_FOUND && !import->is_listed)
        return *response->body == '{'; /* without a Status, it is the kind that has gone */
    json_auto_t *reply =
        err->code == COR_OK ? cor_json_parse(response->body, response->body_len, err) : NULL;
    if (!reply)
        return false;

    if (import->is_listed && cor_has(reply, "metadata", "resourceVersion") &&
        cor_len(cor_get(reply, "items")) == 0)
        return true;
    const json_t *object = import->is_listed ? cor_at(cor_get(reply, "items"), 0) : reply;
    if (!cor_str_equal(cor_name(object), import->name))
        return cor_fail(err, COR_E_UNAVAILABLE, "the reply is not that object");
    keep(import, object);
    return true;
}

static void fetch(struct import *import);

static void on_fetched(void *arg, const struct cor_response *response)
{
    struct import *import = arg;
    struct cor_error err;
    import->call = NULL;
    if (response->error.code == COR_E_FORBIDDEN && !import->is_listed) {
        import->served->refuses_get = true;
        fetch(import);
    } else if (take_reply(import, response, &err)) {
        import->overlay->traffic.copied_objects++;
    } else {
        fail_import(import, &err);
    }
    end_call(import->overlay);
}

static bool add_list_by_name(struct cor_buf *target, const struct import *import,
                             struct cor_error *err)
{
    cor_auto_free char *selector = cor_name_selector_new(import->name);
    if (!cor_collection_path(target, &import->resource, import->ns, err))
        return false;
    cor_query_add(target, "fieldSelector", selector);
    return true;
}

/* If we may list a kind but not get it, as with Coracle's own roles, a list by name does too. */
static void fetch(struct import *import)
{
    struct cor_error err;
    cor_auto_buf target = {0};
    struct cor_key key = {import->ns, import->name};
    import->is_listed = import->served->refuses_get;
    if (!(import->is_listed ? add_list_by_name(&target, import, &err)
                            : cor_object_path(&target, &import->resource, key, &err))) {
        fail_import(import, &err);
        return;
    }
    struct cor_request request = {
        .method = "GET", .target = target.data, .on_done = on_fetched, .arg = import};
    import->overlay->calls++;
    import->call = cor_client_send(import->overlay->cluster, &request);
}

/* Starts to fetch the object, unless it has been asked for already. */
static struct import *import_of(struct cor_overlay *overlay, struct served_kind *served,
                                struct cor_key key, const char *api_version)
{
    cor_auto_free char *id =
        cor_format("%s/%s/%s/%s", served->kind.group, served->kind.name, key.ns, key.name);
    struct import *import = cor_map_get(&overlay->imports, id);
    if (import)
        return import;

    import = cor_map_add(&overlay->imports, id, struct import, id);
    import->overlay = overlay;
    import->served = served;
    import->ns = cor_str_copy(key.ns);
    import->name = cor_str_copy(key.name);
    import->resource = served->resource;
    snprintf(import->resource.version, sizeof import->resource.version, "%s",
             cor_api_version_in_group(api_version));
    cor_vec_push(&overlay->fetching, import);
    fetch(import);
    return import;
}

/* Controllers may read a whole fleet, which would be too much to keep parsed in the fake server. */
static void drop_unwritten(struct cor_overlay *overlay)
{
    cor_vec_each (struct import, import, &overlay->fetched) {
        if (import->is_written)
            continue;
        cor_storage_forget(cor_fake_server_storage(overlay->server), &import->served->kind,
                           (struct cor_key){import->ns, import->name});
        import_free(cor_map_remove(&overlay->imports, import->id));
    }
    cor_vec_release(&overlay->fetched);
}

/* In the order asked for, not that of the replies, so that one cluster always gives one result. */
static void copy_in(struct cor_overlay *overlay)
{
    cor_vec_each (struct import, import, &overlay->fetching) {
        if (import->found)
            cor_storage_import(cor_fake_server_storage(overlay->server), cor_take(&import->found));
        import->is_copied = true;
        cor_vec_push(&overlay->fetched, import);
    }
    cor_vec_release(&overlay->fetching);
}

/* Routing requests. */

static bool relay_data(void *arg, const char *data, size_t len)
{
    struct transfer *transfer = arg;
    if (transfer->call)
        transfer->overlay->traffic.listed_bytes += len;
    return transfer->request.on_data(transfer->request.arg, data, len);
}

static void relay_response(void *arg, const struct cor_response *response)
{
    struct transfer transfer = *(struct transfer *)arg;
    free(arg);

    /* Once our client has seen an Audit-Id header, it expects one from the fake server too. */
    struct cor_response relayed = *response;
    relayed.has_audit_id = false;
    transfer.request.on_done(transfer.request.arg, &relayed);
    if (transfer.call)
        end_call(transfer.overlay);
}

enum destination {
    CLUSTER,
    OUTSIDE,
    FAKE_SERVER,
    HELD,
};

static char *addressed_name_new(const struct cor_fake_request *request)
{
    if (*request->key.name)
        return cor_str_copy(request->key.name);
    struct cor_span created = cor_span_of(request->http.body, request->http.body_len);
    return cor_span_str_new(cor_span_get(cor_span_get(created, "metadata"), "name"));
}

static enum destination destination_of(struct cor_overlay *overlay,
                                       struct cor_fake_request *request)
{
    if (request->http.external)
        return OUTSIDE;
    bool is_known = cor_fake_parse(request);
    bool is_write = !cor_str_equal(request->http.method, "GET");
    if (request->http.is_watch)
        return is_known ? FAKE_SERVER : HELD;
    if (!is_write && (!is_known || !*request->key.name))
        return CLUSTER;

    struct served_kind *served = is_known ? find_served(overlay, request->kind) : NULL;
    if (!served)
        return FAKE_SERVER; /* such as an Event */

    cor_auto_free char *name = addressed_name_new(request);
    struct cor_key key = {request->key.ns, name ?: ""};
    struct import *import = import_of(overlay, served, key, request->api_version);
    import->is_written |= is_write;
    return import->is_copied ? FAKE_SERVER : HELD;
}

static void dispatch(struct transfer *transfer)
{
    struct cor_overlay *overlay = transfer->overlay;
    struct cor_transport *fake = cor_fake_server_transport(overlay->server);
    struct cor_request relayed = transfer->request;
    relayed.may_send = NULL;
    relayed.on_data = relayed.on_data ? relay_data : NULL;
    relayed.on_done = relay_response;
    relayed.arg = transfer;

    struct cor_fake_request parsed = {.server = overlay->server, .http = transfer->request};
    switch (destination_of(overlay, &parsed)) {
    case CLUSTER:
        overlay->calls++;
        transfer->call = cor_client_send(overlay->cluster, &relayed);
        break;
    case OUTSIDE:
        overlay->calls++;
        transfer->call = cor_client_send(overlay->outside, &relayed);
        break;
    case FAKE_SERVER:
        transfer->local = fake->start(fake, &relayed);
        break;
    case HELD:
        cor_dlist_append(&overlay->held, &transfer->link);
        break;
    }
    cor_fake_request_release(&parsed);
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

static void cancel(struct cor_transport *transport, struct cor_transfer *handle)
{
    struct cor_overlay *overlay = cor_container_of(transport, struct cor_overlay, transport);
    struct cor_transport *fake = cor_fake_server_transport(overlay->server);
    struct transfer *transfer = (struct transfer *)handle;
    if (transfer->call) {
        cor_call_cancel(transfer->call);
        overlay->calls--;
    } else if (transfer->local) {
        fake->cancel(fake, transfer->local);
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
    overlay->dialer = cor_dialer_new(real_loop);
    overlay->outside = cor_external_client_new(real_loop, cor_dialer_transport(overlay->dialer));
    overlay->server = cor_fake_server_layer_new(loop);

    /* No write is routed to either. If one ever were, this would keep it from being sent. */
    cor_client_hold_writes(overlay->cluster);
    cor_client_hold_writes(overlay->outside);
    return overlay;
}

void cor_overlay_free(struct cor_overlay *overlay)
{
    if (!overlay)
        return;

    assert(overlay->held.len == 0);
    cor_map_each (struct import, import, &overlay->imports)
        import_free(import);
    cor_map_release(&overlay->imports);
    cor_vec_release(&overlay->fetching);
    cor_vec_release(&overlay->fetched);
    cor_client_free(overlay->cluster);
    cor_client_free(overlay->outside);
    cor_dialer_free(overlay->dialer);
    cor_fake_server_free(overlay->server);
    cor_vec_each (struct served_kind, served, &overlay->kinds)
        free(served);
    cor_vec_release(&overlay->kinds);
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
    if (find_served(overlay, kind))
        return;

    struct served_kind *served = cor_alloc(sizeof *served);
    *served = (struct served_kind){.kind = *kind, .resource = *resource};
    served->kind.plural = served->resource.plural;
    served->kind.is_cluster_scoped = !resource->is_namespaced;
    served->kind.has_status = resource->has_status;
    served->kind.takes_any_version = true;
    cor_vec_push(&overlay->kinds, served);
    cor_fake_server_serve(overlay->server, &served->kind, true);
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

void cor_overlay_import(struct cor_overlay *overlay, const json_t *object)
{
    const struct cor_kind *kind = cor_overlay_kind_of(overlay, object);
    if (!kind)
        return;

    struct import *import = import_of(overlay, find_served(overlay, kind), cor_key_of(object),
                                      cor_get_str_or(object, "", "apiVersion"));
    import->is_written = true;
}

bool cor_overlay_wait(struct cor_overlay *overlay)
{
    if (overlay->calls == 0 || cor_overlay_failure(overlay))
        return false;

    drop_unwritten(overlay);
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
