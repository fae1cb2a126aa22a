#include "support/script.h"

#include "support/test.h"

#include <stdlib.h>

static struct cor_transfer *start(struct cor_transport *transport,
                                  const struct cor_request *request)
{
    struct cor_request *copy = cor_alloc(sizeof *copy);
    *copy = *request;
    cor_vec_push(&((struct script *)transport)->pending, copy);
    return (struct cor_transfer *)copy;
}

static void cancel(struct cor_transport *transport, struct cor_transfer *transfer)
{
    struct script *script = (struct script *)transport;
    ck_assert(cor_vec_has(&script->pending, transfer));
    cor_vec_remove(&script->pending, transfer);
    free(transfer);
}

void script_init(struct script *script)
{
    *script = (struct script){.transport = {start, cancel}};
}

void script_release(struct script *script)
{
    ck_assert_uint_eq(script->pending.len, 0);
    cor_vec_release(&script->pending);
}

const struct cor_request *script_find(const struct script *script, const char *line)
{
    cor_auto_buf others = {0};
    cor_vec_each (const struct cor_request, request, &script->pending) {
        cor_auto_free char *its_line = cor_format("%s %s", request->method, request->target);
        if (cor_str_equal(its_line, line))
            return request;
        cor_buf_printf(&others, "\n  %s", its_line);
    }
    ck_abort_msg("no request \"%s\" among the pending ones:%s", line, cor_buf_str(&others));
}

void script_reply(struct script *script, const char *line, struct reply reply)
{
    const struct cor_request *pending = script_find(script, line);
    struct cor_request request = *pending;
    cancel(&script->transport, (struct cor_transfer *)pending);

    cor_auto_free char *body = quoted_new(reply.body ?: "");
    bool is_streamed = request.on_data && reply.status / 100 == 2;
    struct cor_response response = {
        .status = reply.status,
        .body = is_streamed ? "" : body,
        .body_len = is_streamed ? 0 : strlen(body),
        .retry_after_ms = reply.retry_after_ms,
        .etag = reply.etag,
        .has_audit_id = script->has_audit_id,
        .has_new_credentials = reply.status == 401 && script->has_new_credentials,
        .limits_silence = script->limits_silence,
    };
    if (!reply.status || (is_streamed && !request.on_data(request.arg, body, strlen(body))) ||
        reply.is_cut)
        cor_fail(&response.error, COR_E_UNAVAILABLE, "the exchange broke off");
    request.on_done(request.arg, &response);
}
