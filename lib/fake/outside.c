#include "fake/outside.h"

#include "base/dlist.h"
#include "external/request.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct cor_fake_outside {
    struct cor_transport transport;
    struct cor_loop *loop;
    struct cor_buf *writes;
    json_t *replies; /* by request, a list of {"status", "body", "delayMs", "header", "isGiven"} */
    struct cor_error fault; /* about the first request that was not as scripted */
};

/* What the transport hands out as a struct cor_transfer. */
struct transfer {
    struct cor_request request;
    json_t *reply; /* or NULL */
    struct cor_timer timer;
};

void cor_fake_outside_script(struct cor_fake_outside *outside, const char *request,
                             struct cor_trial_reply reply)
{
    json_t *replies = cor_edit_array(outside->replies, request);
    if (cor_has(cor_at(replies, 0), "isGiven"))
        cor_remove_at(replies, 0);

    json_t *entry = cor_object_new();
    cor_set_int(entry, reply.status, "status");
    cor_set_str(entry, reply.body ?: "", "body");
    cor_set_int(entry, (int64_t)MIN(reply.delay_ms, INT64_MAX), "delayMs");
    cor_set_str(entry, reply.needs_header, "header");
    cor_push(replies, entry);
}

static json_t *next_reply_new(struct cor_fake_outside *outside, const char *request)
{
    json_t *replies = cor_edit(outside->replies, request);
    json_t *reply = cor_copy(cor_at(replies, 0));
    if (cor_len(replies) > 1)
        cor_remove_at(replies, 0);
    else if (reply)
        cor_set_bool((json_t *)cor_at(replies, 0), true, "isGiven");
    return reply;
}

static void cancel(struct cor_transport *transport, struct cor_transfer *handle)
{
    (void)transport;
    struct transfer *transfer = (struct transfer *)handle;
    cor_timer_stop(&transfer->timer);
    json_decref(transfer->reply);
    free(transfer);
}

static uint64_t delay_of(const struct transfer *transfer)
{
    return (uint64_t)cor_get_int(transfer->reply, 0, "delayMs");
}

static void respond(void *arg)
{
    struct transfer *transfer = arg;
    const char *url = transfer->request.external->endpoint.url;
    struct cor_response response = {.body = ""};
    if (delay_of(transfer) >= transfer->request.timeout_ms) {
        cor_fail(&response.error, COR_E_UNAVAILABLE, "timed out waiting for '%s'", url);
    } else if (cor_get_int(transfer->reply, 0, "status") == 0) {
        cor_fail(&response.error, COR_E_UNAVAILABLE, "cannot reach '%s': Connection refused", url);
        response.is_unsent = true;
    } else {
        response.status = (int)cor_get_int(transfer->reply, 0, "status");
        response.body = cor_get_str(transfer->reply, "body");
        response.body_len = strlen(response.body);
    }
    transfer->request.on_done(transfer->request.arg, &response);
    cancel(NULL, (struct cor_transfer *)transfer);
}

static bool has_header(const struct cor_external_request *request, const char *header)
{
    cor_each (line, request->endpoint.headers) {
        if (cor_is(line, header))
            return true;
    }
    cor_auto_free char *accept = cor_format("Accept: %s", request->accept);
    cor_auto_free char *content_type = cor_format("Content-Type: %s", request->content_type);
    return cor_is_among(header, COR_STRINGS(accept, content_type));
}

static void check_request(const struct cor_external_request *request, const char *line,
                          const json_t *reply, struct cor_error *err)
{
    const char *header = cor_get_str(reply, "header");
    if (!reply)
        cor_fail(err, COR_E_INVALID, "no reply is scripted for '%s'", line);
    else if (header && !has_header(request, header))
        cor_fail(err, COR_E_INVALID, "'%s' lacks the header '%s'", line, header);
}

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    struct cor_fake_outside *outside =
        cor_container_of(transport, struct cor_fake_outside, transport);
    const struct cor_external_request *external = request->external;
    cor_auto_free char *line =
        cor_format("%s %s%s", request->method, external->endpoint.url, external->query);
    if (request->is_write) {
        cor_buf_separate(outside->writes, ", ");
        cor_buf_printf(outside->writes, "%s%s%s", line, external->body.len > 0 ? " " : "",
                       cor_buf_str(&external->body));
    }

    struct transfer *transfer = cor_alloc(sizeof *transfer);
    transfer->request = *request;
    transfer->reply = next_reply_new(outside, line);
    if (outside->fault.code == COR_OK)
        check_request(external, line, transfer->reply, &outside->fault);
    cor_timer_init(&transfer->timer, outside->loop, respond, transfer);
    cor_timer_start(&transfer->timer, MIN(delay_of(transfer), request->timeout_ms));
    return (struct cor_transfer *)transfer;
}

struct cor_fake_outside *cor_fake_outside_new(struct cor_loop *loop, struct cor_buf *writes)
{
    struct cor_fake_outside *outside = cor_alloc(sizeof *outside);
    *outside = (struct cor_fake_outside){
        .transport = {.start = start, .cancel = cancel},
        .loop = loop,
        .writes = writes,
        .replies = cor_object_new(),
    };
    return outside;
}

void cor_fake_outside_free(struct cor_fake_outside *outside)
{
    if (!outside)
        return;
    json_decref(outside->replies);
    free(outside);
}

struct cor_transport *cor_fake_outside_transport(struct cor_fake_outside *outside)
{
    return &outside->transport;
}

bool cor_fake_outside_check(struct cor_fake_outside *outside, struct cor_error *err)
{
    enum cor_code code = outside->fault.code;
    outside->fault.code = COR_OK;
    return code == COR_OK || cor_fail(err, code, "%s", outside->fault.message);
}
