/* The calls by which a reconciler reads and writes the outside. See external_state.h. */
#include <coracle/channel.h>
#include <coracle/http.h>

#include "controller/external_state.h"
#include "controller/view.h"

#include <stdlib.h>
#include <string.h>

#define JSON "application/json"
#define TEXT "text/plain"

/* Segments that do not fit are still counted, so that the request is refused when it is used. */
struct cor_http_request cor_http_join_path(struct cor_http_request request,
                                           struct cor_segments path)
{
    for (size_t i = 0; i < path.len; i++, request.path.len++) {
        if (request.path.len < COR_COUNT(path.items))
            request.path.items[request.path.len] = path.items[i];
    }
    return request;
}

/* The read, if it has succeeded. `*url` is what a message may show of the request, and is owned. */
static struct cor_external_read *get(const struct cor_view *view,
                                     const struct cor_http_request *given, const char *media_type,
                                     char **url, struct cor_error *err)
{
    const struct cor_live_reads *reads = cor_view_reads(view);
    if (!reads) {
        cor_view_fault(view, "only a reconciler can make an HTTP request");
        cor_fail(err, COR_E_BUG, "%s", cor_view_first_fault(view));
        return NULL;
    }
    struct cor_external_request *request = cor_external_request_new("GET", given, media_type, err);
    if (!request)
        return NULL;

    *url = cor_str_copy(request->endpoint.url);
    struct cor_external_read *read =
        cor_external_state_read(reads->external, request, given->max_age_ms);
    if (!read || read->code == COR_E_PENDING)
        cor_fail(err, COR_E_PENDING, "cannot GET '%s': no answer yet", *url);
    else if (read->code != COR_OK)
        cor_fail(err, read->code, "%s", read->text);
    else
        return read;
    return NULL;
}

const char *cor_view_http_get_text(const struct cor_view *view, struct cor_http_request request,
                                   struct cor_error *err)
{
    cor_auto_free char *url = NULL;
    const struct cor_external_read *read =
        get(view, &request, TEXT, &url, err ?: &(struct cor_error){0});
    return read ? read->text : NULL;
}

const json_t *cor_view_http_get(const struct cor_view *view, struct cor_http_request request,
                                struct cor_error *err)
{
    cor_auto_free char *url = NULL;
    struct cor_external_read *read = get(view, &request, JSON, &url, err ?: &(struct cor_error){0});
    if (!read)
        return NULL;

    /* The parser's own message would quote the reply. */
    json_t *json = cor_json_parse(read->text, strlen(read->text), NULL);
    if (json)
        return cor_view_lend(view, json);
    read->is_malformed = true;
    cor_fail(err, COR_E_REJECTED, "the reply of '%s' is not JSON", url);
    return NULL;
}

/* Returns the step's request, for its body; or NULL if the group has failed instead. */
static struct cor_external_request *add_write(struct cor_plan *plan, const char *method,
                                              const struct cor_http_request *given,
                                              const char *media_type, bool has_body,
                                              const char *why)
{
    struct cor_error err;
    struct cor_external_request *request = NULL;
    if (has_body && cor_str_equal(method, "GET"))
        cor_fail(&err, COR_E_INVALID, "a GET cannot have a body");
    else
        request = cor_external_request_new(method, given, media_type, &err);

    if (request)
        cor_plan_add_step(plan, cor_external_step_new(request, why));
    else
        cor_plan_fail(plan, &err);
    return request;
}

void cor_plan_http_send(struct cor_plan *plan, const char *method, struct cor_http_request request,
                        const json_t *body, const char *why)
{
    struct cor_external_request *write = add_write(plan, method, &request, JSON, body, why);
    if (write && body) {
        cor_json_write(&write->body, body);
        write->has_json_body = true;
    }
}

void cor_plan_http_send_text(struct cor_plan *plan, const char *method,
                             struct cor_http_request request, const char *body, const char *why)
{
    struct cor_external_request *write = add_write(plan, method, &request, TEXT, body, why);
    if (write && body)
        cor_buf_add_str(&write->body, body);
}

const char *cor_view_message(const struct cor_view *view)
{
    const struct cor_live_reads *reads = cor_view_reads(view);
    if (!reads)
        cor_view_fault(view, "only a reconciler has a message");
    return reads ? reads->external->message : NULL;
}
