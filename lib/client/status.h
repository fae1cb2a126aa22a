/* What the API server's error responses and warnings mean. */
#ifndef COR_CLIENT_STATUS_H
#define COR_CLIENT_STATUS_H

#include <coracle/json.h>

/*
 * Fills `err` from an error response, whose body is a Status, plain text or a proxy's page. With
 * `http_status` 0 the body is the Status of a watch's ERROR event, and supplies the code.
 *
 *     401                                             COR_E_UNAUTHORIZED
 *     403 in a namespace that is being deleted        COR_E_NAMESPACE_TERMINATING
 *     any other 403                                   COR_E_FORBIDDEN
 *     404                                             COR_E_NOT_FOUND
 *     409 about a field that another manager owns     COR_E_NOT_OURS
 *     409 with the reason AlreadyExists               COR_E_ALREADY_EXISTS
 *     any other 409, and 422 about metadata.uid       COR_E_CONFLICT
 *     410, and 504 about too large a version          COR_E_EXPIRED
 *     429                                             COR_E_THROTTLED
 *     500 for an apply that does not fit the schema   COR_E_REJECTED
 *     408, any other 5xx, or no code at all           COR_E_UNAVAILABLE
 *     any other 3xx or 4xx                            COR_E_REJECTED
 *
 * The message is the Status's own, or else the HTTP status with a short excerpt of plain text.
 */
void cor_status_decode(int http_status, const char *body, size_t len, struct cor_error *err);

/* Whether a write failed only because somebody else's came first. */
bool cor_status_is_race(const struct cor_error *err);

/* The server's Warning headers, which are the only sign that it dropped an unknown field. */

/* The text in a header value such as `299 - "text"`, owned. NULL unless it is the API server's. */
char *cor_warning_text_new(const char *header);

/*
 * Logs `text` unless it is a key of the object `logged`, and returns whether it did. It adds the
 * key, and after 256 different texts forgets them all.
 */
bool cor_warnings_log(json_t *logged, const char *text);

/* The paths in those of the `texts` that read `unknown field "PATH"`, as a list; NULL for none. */
json_t *cor_warned_fields_new(const json_t *texts);

#endif
