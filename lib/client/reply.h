/*
 * Whether a reply about one object is the API server's own word.
 *
 * A caching proxy that has lost its link, such as OpenYurt's yurthub, answers in the server's
 * place. It sends a create back with 201. It answers a GET, a PUT or a PATCH with 200 and its
 * cached copy, or with 404 if it has none, or with 400 if it caches nothing for us.
 */
#ifndef COR_CLIENT_REPLY_H
#define COR_CLIENT_REPLY_H

#include "client/transport.h"

/*
 * Fails with COR_E_UNAVAILABLE if `response` may be such an answer. `expects_audit_id` says that
 * an earlier reply had that header, and so that nothing on the way removes it.
 */
bool cor_reply_check(const struct cor_request *request, const struct cor_response *response,
                     bool expects_audit_id, struct cor_error *err);

#endif
