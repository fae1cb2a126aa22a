#include "client/reply.h"

#include "json/span.h"

static struct cor_span metadata_in(const char *body, size_t len)
{
    return cor_span_get(cor_span_of(body, len), "metadata");
}

/*
 * Every stored object has a UID and a resource version. Each of our PUTs changes something, so its
 * reply must have a new version.
 */
static bool shows_stored_write(const struct cor_request *request,
                               const struct cor_response *response)
{
    struct cor_span stored = metadata_in(response->body, response->body_len);
    struct cor_span version = cor_span_get(stored, "resourceVersion");
    if (!version.data || !cor_span_get(stored, "uid").data)
        return false;
    if (!cor_str_equal(request->method, "PUT"))
        return true;
    struct cor_span sent = metadata_in(request->body, request->body_len);
    return !cor_span_equal(version, cor_span_get(sent, "resourceVersion"));
}

/* A gateway's own refusal, such as a 401 or a 413, means what it says. */
bool cor_reply_may_be_cached(const struct cor_response *response)
{
    return response->status / 100 == 2 || response->status == 400 || response->status == 404;
}

/* By its body, a cached copy looks like the server's reply. Only the header tells them apart. */
bool cor_reply_check_origin(const struct cor_response *response, bool expects_audit_id,
                            struct cor_error *err)
{
    if (!expects_audit_id || response->has_audit_id || !cor_reply_may_be_cached(response))
        return true;
    return cor_fail(err, COR_E_UNAVAILABLE,
                    "a proxy answered in place of the API server, with HTTP status %d",
                    response->status);
}

bool cor_reply_check(const struct cor_request *request, const struct cor_response *response,
                     bool expects_audit_id, struct cor_error *err)
{
    if (!cor_reply_check_origin(response, expects_audit_id, err))
        return false;

    bool is_success = response->status / 100 == 2;
    bool is_storing =
        !cor_str_equal(request->method, "GET") && !cor_str_equal(request->method, "DELETE");
    if (is_success && is_storing && !shows_stored_write(request, response))
        return cor_fail(err, COR_E_UNAVAILABLE, "the reply does not show that it was stored");
    return true;
}
