/* The server's Warning headers, which are the only sign that it dropped an unknown field. */
#ifndef COR_CLIENT_WARNINGS_H
#define COR_CLIENT_WARNINGS_H

#include "base/map.h"

/* Zeroed is ready. */
struct cor_warnings {
    struct cor_map seen;
};

void cor_warnings_release(struct cor_warnings *warnings);

/*
 * Logs the text of a header value such as `299 - "text"` unless it was logged before, and returns
 * whether it did. After 256 different texts it forgets them all.
 */
bool cor_warnings_log(struct cor_warnings *warnings, const char *header);

#endif
