/*
 * Whether a reply comes from the API server itself.
 *
 * A caching proxy that has lost its link, such as OpenYurt's yurthub, answers in the server's
 * place. It sends a create back with 201. It answers a GET, a PUT or a PATCH with 200 and its
 * cached copy, or with 404 if it has none, or with 400 if it caches nothing for us.
 */
#ifndef COR_CLIENT_REPLY_H
#define COR_CLIENT_REPLY_H

#include "client/transport.h"

/* Whether its status is one that such a proxy makes up. */
bool cor_reply_may_be_cached(const struct cor_response *response);

/*
 * Fails with COR_E_UNAVAILABLE if `response` comes from such a proxy. The sign is a missing
 * Audit-Id header. That counts only with `expects_audit_id`, which says that an earlier reply had
 * the header, and so that nothing on the way removes it.
 */
bool cor_reply_check_origin(const struct cor_response *response, bool expects_audit_id,
                            struct cor_error *err);

/* The same for a request about one object. A write's reply must also show that it was stored. */
bool cor_reply_check(const struct cor_request *request, const struct cor_response *response,
                     bool expects_audit_id, struct cor_error *err);

#endif
