#include "cli/cluster.h"

const struct cor_flag cor_flag_kubeconfig = {
    .name = "--kubeconfig",
    .value_name = "FILE",
    .help = "How to reach the cluster (default: $KUBECONFIG, in-cluster, ~/.kube/config)",
};

const struct cor_flag cor_flag_context = {
    .name = "--context",
    .value_name = "NAME",
    .help = "The kubeconfig's context to use (default: its current one)",
};

struct cor_connection *cor_cluster_connection_new(struct cor_loop *loop,
                                                  const struct cor_args *args,
                                                  struct cor_error *err)
{
    struct cor_kubeconfig_options where = {
        .path = cor_args_value(args, &cor_flag_kubeconfig),
        .context = cor_args_value(args, &cor_flag_context),
    };
    return cor_connection_new(loop, &where, err);
}
