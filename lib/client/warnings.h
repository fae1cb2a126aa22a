/* The server's Warning headers, which are the only sign that it dropped an unknown field. */
#ifndef COR_CLIENT_WARNINGS_H
#define COR_CLIENT_WARNINGS_H

#include "base/map.h"

#include <coracle/json.h>

/* Zeroed is ready. */
struct cor_warnings {
    struct cor_map seen;
};

void cor_warnings_release(struct cor_warnings *warnings);

/* The text in a header value such as `299 - "text"`, owned. NULL unless it is the API server's. */
char *cor_warning_text_new(const char *header);

/*
 * Logs `text` unless it was logged before, and returns whether it did. After 256 different texts
 * it forgets them all.
 */
bool cor_warnings_log(struct cor_warnings *warnings, const char *text);

/* The paths in those of the `texts` that read `unknown field "PATH"`, as a list; NULL for none. */
json_t *cor_warned_fields_new(const json_t *texts);

#endif
