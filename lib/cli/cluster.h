/* The flags that say which cluster a command is about. */
#ifndef COR_CLI_CLUSTER_H
#define COR_CLI_CLUSTER_H

#include "cli/flags.h"

#include "client/connection.h"

extern const struct cor_flag cor_flag_kubeconfig;
extern const struct cor_flag cor_flag_context;

/* cor_connection_new(), for the cluster that the flags choose. */
struct cor_connection *cor_cluster_connection_new(struct cor_loop *loop,
                                                  const struct cor_args *args,
                                                  struct cor_error *err);

#endif
