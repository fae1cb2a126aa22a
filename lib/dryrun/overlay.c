#include "dryrun/overlay.h"

#include "base/dlist.h"
#include "dryrun/importer.h"
#include "fake/route.h"
#include "json/span.h"

#include <assert.h>
#include <stdlib.h>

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
    struct cor_fake_server *server;
    struct cor_importer *importer;

    struct cor_dlist held; /* of errands, in order */
    size_t calls;          /* the errands that wait for the cluster */
    size_t listed_bytes;
};

static bool pass_data(void *arg, const char *data, size_t len)
{
    struct errand *errand = arg;
    if (errand->call)
        errand->overlay->listed_bytes += len;
    return errand->request.on_data(errand->request.arg, data, len);
}

static void pass_response(void *arg, const struct cor_response *response)
{
    struct errand errand = *(struct errand *)arg;
    free(arg);

    errand.request.on_done(errand.request.arg, response);
    if (errand.call && --errand.overlay->calls == 0)
        cor_loop_stop(errand.overlay->real_loop);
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
    if (!route || !cor_importer_has_kind(overlay->importer, route->kind))
        return MEMORY; /* such as an Event */

    cor_auto_free char *name = addressed_name_new(route, request);
    struct cor_key key = {route->key.ns, name ?: ""};
    bool is_in =
        cor_importer_claim(overlay->importer, route->kind, key, route->api_version, is_write);
    return is_in ? MEMORY : NOWHERE_YET;
}

static void dispatch(struct errand *errand)
{
    struct cor_overlay *overlay = errand->overlay;
    struct cor_route route = {0};
    struct cor_answer refusal = {0};
    bool is_known = cor_route_parse(&route, cor_fake_server_discovery(overlay->server),
                                    &errand->request, &refusal);
    enum destination destination =
        destination_of(overlay, is_known ? &route : NULL, &errand->request);
    cor_route_release(&route);
    cor_buf_release(&refusal.body);

    struct cor_transport *memory = cor_fake_server_transport(overlay->server);
    struct cor_request request = relayed(errand);
    switch (destination) {
    case CLUSTER:
        overlay->calls++;
        errand->call = cor_client_send(overlay->cluster, &request);
        break;
    case MEMORY:
        errand->transfer = memory->start(memory, &request);
        break;
    case NOWHERE_YET:
        cor_dlist_append(&overlay->held, &errand->link);
        break;
    }
}

static void dispatch_held(struct cor_overlay *overlay)
{
    for (size_t left = overlay->held.len; left > 0; left--)
        dispatch(cor_container_of(cor_dlist_shift(&overlay->held), struct errand, link));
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
    struct cor_transport *memory = cor_fake_server_transport(overlay->server);
    struct errand *errand = (struct errand *)transfer;
    if (errand->call) {
        cor_call_cancel(errand->call);
        overlay->calls--;
    } else if (errand->transfer) {
        memory->cancel(memory, errand->transfer);
    } else {
        cor_dlist_remove(&overlay->held, &errand->link);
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
