/* --replies: the file from which `render` answers requests to services outside the cluster. */
#ifndef COR_CLI_REPLIES_H
#define COR_CLI_REPLIES_H

#include "fake/outside.h"

#include <coracle/flag.h>

extern const struct cor_flag cor_flag_replies;

/* Scripts a reply to a GET of each URL in the file at `path`. */
bool cor_replies_read(struct cor_fake_outside *outside, const char *path, struct cor_error *err);

#endif
