#include "deployable/pass.h"

#include "hybrid/kinds.h"

bool dpl_want(struct dpl_pass *pass, const json_t *object)
{
    if (dpl_is_wanted(pass, object))
        return false;
    cor_auto_free char *group = hyb_group_new(object);
    cor_set_bool(pass->wanted, true, group, cor_kind_name(object), cor_namespace(object),
                 cor_name(object));
    return true;
}

bool dpl_is_wanted(const struct dpl_pass *pass, const json_t *object)
{
    cor_auto_free char *group = hyb_group_new(object);
    return cor_has(pass->wanted, group, cor_kind_name(object), cor_namespace(object),
                   cor_name(object));
}
