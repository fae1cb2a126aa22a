/* One look at a cluster, or at files that stand for one, as the flags direct. */
#ifndef COR_CMD_LOOK_H
#define COR_CMD_LOOK_H

#include "cli/cluster.h"
#include "subject.h"

extern const struct cor_flag cor_look_flag_namespace;
extern const struct cor_flag cor_look_flag_all_namespaces;
extern const struct cor_flag cor_look_flag_filename;

#define COR_LOOK_FLAGS                                                                             \
    &cor_look_flag_namespace, &cor_look_flag_all_namespaces, &cor_look_flag_filename,              \
        &cor_flag_kubeconfig, &cor_flag_context

/* Fails on flags that contradict each other, or a namespace that cannot exist. */
bool cor_look_check_flags(const struct cor_args *args, struct cor_error *err);

struct cor_look;

/* Warns on stderr of each optional kind that is forbidden. Borrows what it is given. */
struct cor_look *cor_look_new(const struct cor_args *args, const struct cor_subject *subject,
                              struct cor_error *err);
void cor_look_free(struct cor_look *look);
COR_DEFINE_CLEANUP(cor_look)

const struct cor_view *cor_look_view(const struct cor_look *look);

/* The one namespace whose objects it lists, or NULL for all. */
const char *cor_look_namespace(const struct cor_look *look);

#endif
