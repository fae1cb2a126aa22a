/* The flags that confine the controllers to a part of the cluster. */
#ifndef COR_CLI_SCOPE_H
#define COR_CLI_SCOPE_H

#include "cli/flags.h"

#include <coracle/selector.h>

extern const struct cor_flag cor_flag_namespaces;
extern const struct cor_flag cor_flag_shard;

struct cor_scope {
    const char **namespaces;    /* each once, and then NULL; NULL for all */
    struct cor_selector *shard; /* NULL for every object */
};

/* Reads whichever of the flags the command has. */
struct cor_scope *cor_scope_new(const struct cor_args *args, struct cor_error *err);
void cor_scope_free(struct cor_scope *scope);
COR_DEFINE_CLEANUP(cor_scope)

#endif
