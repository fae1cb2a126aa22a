/* The kubeconfig with which a cluster's agent reaches the hub. */
#ifndef CMD_JOIN_KUBECONFIG_H
#define CMD_JOIN_KUBECONFIG_H

#include "client/kubeconfig.h"

/*
 * Its text, for the hub at the URL `server`. The token is that of the filled-in `secret`. Of the
 * administrator's kubeconfig `own` it takes only what verifies the server.
 */
char *hub_kubeconfig_new(const char *server, const struct cor_kubeconfig *own, const json_t *secret,
                         struct cor_error *err);

#endif
