/* The headers that ask the server to treat our requests as another user's. */
#ifndef COR_CLIENT_IMPERSONATION_H
#define COR_CLIENT_IMPERSONATION_H

#include "client/kubeconfig.h"

/* Adds a line to the list `headers` for each value of the user's "as" and its kin. */
bool cor_impersonation_add(json_t *headers, const struct cor_stanza *user, struct cor_error *err);

#endif
