#include "deployable/pass.h"

#include "hybrid/kinds.h"

void dpl_note(struct dpl_placed *placed, struct health health, const char *reason)
{
    if (health.state <= placed->health.state)
        return;
    placed->health = health;
    placed->reason = reason;
}

void dpl_note_progress(struct dpl_placed *placed, const char *cause)
{
    dpl_note(placed, health_make(HEALTH_PROGRESSING, "%s", cause), NULL);
}

const char *dpl_first_target_for(struct dpl_pass *pass, const struct dpl_placed *placed,
                                 const json_t *object)
{
    const char *ns = object ? cor_namespace(object) : placed->target->ns;
    const char *earlier = cor_get_str(pass->served, ns, cor_kind_name(object), cor_name(object));
    if (!earlier)
        cor_set_str(pass->served, placed->target->key, ns, cor_kind_name(object), cor_name(object));
    return earlier;
}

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
