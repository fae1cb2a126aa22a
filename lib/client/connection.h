/* The transport to a real API server, as a kubeconfig describes it. */
#ifndef COR_CLIENT_CONNECTION_H
#define COR_CLIENT_CONNECTION_H

#include "base/loop.h"
#include "client/kubeconfig.h"
#include "client/transport.h"

struct cor_connection;

/* Reads and checks the configuration. Nothing is dialled until the first request. */
struct cor_connection *cor_connection_new(struct cor_loop *loop,
                                          const struct cor_kubeconfig_options *options,
                                          struct cor_error *err);

/* Every transfer must be done or cancelled. Not to be called from a request's callback. */
void cor_connection_free(struct cor_connection *connection);
COR_DEFINE_CLEANUP(cor_connection)

/*
 * For a server close by. Quiet watches are then not probed, so an idle process sends it nothing but
 * watches. TCP keepalive still finds a dead connection, in a little over a minute.
 */
void cor_connection_trust_quiet(struct cor_connection *connection);

struct cor_transport *cor_connection_transport(struct cor_connection *connection);

/* What it was made from. */
const struct cor_kubeconfig *cor_connection_kubeconfig(const struct cor_connection *connection);

/* The server's URL, without any credential. */
const char *cor_connection_server(const struct cor_connection *connection);

/* The context's namespace, or in a pod the pod's own. */
const char *cor_connection_namespace(const struct cor_connection *connection);

#endif
