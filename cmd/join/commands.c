#include "join/commands.h"

#include <coracle/names.h>

const char *cluster_operand(const struct cor_args *args, struct cor_error *err)
{
    const struct cor_vec *operands = cor_args_operands(args);
    if (operands->len != 1) {
        cor_fail(err, COR_E_INVALID, "give the name of one cluster, such as 'east'");
        return NULL;
    }

    const char *name = operands->items[0];
    if (!cor_is_dns_label(name)) {
        cor_fail(err, COR_E_INVALID,
                 "'%s' is not a valid name for a cluster: it must be at most 63 lower-case letters,"
                 " digits and hyphens, and start and end with a letter or digit",
                 name);
        return NULL;
    }
    return name;
}

enum cor_exit hub_complain(const struct cor_error *err)
{
    cor_complain(err->message);
    if (err->code == COR_E_FORBIDDEN)
        cor_remark("Run this as an administrator of the hub. It goes on where it stopped.");
    return COR_EXIT_FAILED;
}
