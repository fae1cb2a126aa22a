#include "poll/poll_request.h"

#include "cache/fields.h"
#include "cache/scanner.h"
#include "client/resource.h"

#include <coracle/names.h>

#include <stdlib.h>

enum {
    TIMEOUT_MS = 10000,
    REPLY_LIMIT = 16 << 20,
    ELEMENT_LIMIT = 256 << 10, /* after pruning; its tree takes ten times that */
};

struct cor_poll_request {
    struct cor_poll_request_options options;
    struct cor_fields *fields;
    struct cor_call *call;
    struct cor_scanner scanner;
    size_t received;
    struct cor_error stream_error; /* found in the body */
};

static bool take_element(void *arg, struct cor_span text, struct cor_error *err)
{
    const struct cor_poll_request *inquiry = arg;
    const struct cor_poll *poll = inquiry->options.poll;
    cor_auto_buf kept = {0};
    if (!cor_fields_prune(inquiry->fields, text, &kept, (struct cor_span[COR_IDENTITY_COUNT]){0}))
        return cor_fail(err, COR_E_INVALID, "an element of '%s' is malformed", poll->list);
    if (kept.len > ELEMENT_LIMIT)
        return cor_fail(err, COR_E_INVALID, "an element of '%s' has over %d KiB to read",
                        poll->list, ELEMENT_LIMIT >> 10);

    json_auto_t *element = cor_json_parse(kept.data, kept.len, err);
    if (!element)
        return cor_wrap(err, "cannot read an element of '%s'", poll->list);
    poll->read(element, inquiry->options.samples);
    return true;
}

static bool on_data(void *arg, const char *data, size_t len)
{
    struct cor_poll_request *inquiry = arg;
    struct cor_error *err = &inquiry->stream_error;
    inquiry->received += len;
    if (inquiry->received > REPLY_LIMIT)
        return cor_fail(err, COR_E_INVALID, "the reply is over %d MiB", REPLY_LIMIT >> 20);
    return cor_scan_list(&inquiry->scanner, data, len, take_element, inquiry, err);
}

static const struct cor_error *failure_of(struct cor_poll_request *inquiry,
                                          const struct cor_response *response)
{
    const char *list = inquiry->options.poll->list;
    if (inquiry->stream_error.code != COR_OK)
        return &inquiry->stream_error;
    if (response->error.code != COR_OK)
        return &response->error;
    if (cor_span_get(cor_scanned_envelope(&inquiry->scanner), list).data)
        return NULL;
    cor_fail(&inquiry->stream_error, COR_E_INVALID, "the reply has no complete '%s'", list);
    return &inquiry->stream_error;
}

static void on_response(void *arg, const struct cor_response *response)
{
    struct cor_poll_request *inquiry = arg;
    inquiry->call = NULL;
    inquiry->options.on_done(inquiry->options.arg, failure_of(inquiry, response));
}

static bool add_path(struct cor_buf *out, const struct cor_poll *poll, const char *target,
                     struct cor_error *err)
{
    struct cor_resource resource = cor_resource_of(poll->kind);
    if (!cor_object_path(out, &resource, (struct cor_key){"", target}, err))
        return false;
    cor_buf_printf(out, "/%s/%s", poll->subresource, poll->path);
    return true;
}

struct cor_poll_request *cor_poll_request_new(const struct cor_poll_request_options *options,
                                              struct cor_error *err)
{
    /* In a proxy's path, "https:name:22" would choose a scheme and a port. */
    if (!cor_is_dns_subdomain(options->target)) {
        cor_fail(err, COR_E_INVALID, "no %s can have that name", options->poll->kind->name);
        return NULL;
    }
    cor_auto_buf path = {0};
    if (!add_path(&path, options->poll, options->target, err))
        return NULL;

    struct cor_poll_request *inquiry = cor_alloc(sizeof *inquiry);
    inquiry->options = *options;
    inquiry->fields = cor_fields_new(options->poll->fields);
    struct cor_request request = {
        .method = "GET",
        .target = path.data,
        .is_proxied = true,
        .timeout_ms = TIMEOUT_MS,
        .on_data = on_data,
        .on_done = on_response,
        .arg = inquiry,
    };
    inquiry->call = cor_client_send(options->client, &request);
    return inquiry;
}

void cor_poll_request_free(struct cor_poll_request *inquiry)
{
    if (!inquiry)
        return;
    cor_call_cancel(inquiry->call);
    cor_scanner_release(&inquiry->scanner);
    cor_fields_free(inquiry->fields);
    free(inquiry);
}
