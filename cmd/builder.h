/* One look at a cluster, or at files that stand for one, as the flags direct. */
#ifndef CMD_BUILDER_H
#define CMD_BUILDER_H

#include "cli/cluster.h"
#include "resource_type.h"

extern const struct cor_flag look_flag_namespace;
extern const struct cor_flag look_flag_all_namespaces;
extern const struct cor_flag look_flag_filename;

#define LOOK_FLAGS                                                                                 \
    &look_flag_namespace, &look_flag_all_namespaces, &look_flag_filename, &cor_flag_kubeconfig,    \
        &cor_flag_context

/* Fails on flags that contradict each other, or a namespace that cannot exist. */
bool look_check_flags(const struct cor_args *args, struct cor_error *err);

struct look;

/* Warns on stderr of each optional kind that is forbidden. Borrows what it is given. */
struct look *look_new(const struct cor_args *args, const struct resource_type *type,
                      struct cor_error *err);
void look_free(struct look *look);
COR_DEFINE_CLEANUP(look)

const struct cor_view *look_view(const struct look *look);

/* The one namespace whose objects it lists, or NULL for all. */
const char *look_namespace(const struct look *look);

#endif
