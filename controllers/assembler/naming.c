#include "assembler/naming.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/reasons.h"
#include "meta/values.h"
#include "shared/hybrid/names.h"

#include <coracle/names.h>

enum {
    NAME_LIMIT = 63
};

const struct cor_index asm_hdpls_by_origin = {.field = ANNOTATION_FIELD(HYB_ASSEMBLED_FROM)};

const json_t *asm_assembled_hdpl(const struct asm_assembly *assembly,
                                 const struct asm_component *component)
{
    return cor_at(cor_view_find(assembly->view, &kind_hybrid_deployable, &asm_hdpls_by_origin,
                                assembly->ns, component->origin),
                  0);
}

/* Names that are cut short can hide that two like objects are on different clusters. */
static bool is_from_another_cluster(const json_t *hdpl, const struct asm_component *component)
{
    cor_auto_free char *origin = cor_str_copy(cor_annotation(hdpl, HYB_ASSEMBLED_FROM));
    return origin && !cor_str_equal(cor_key_split(origin).ns, component->cluster_key.name);
}

static bool is_template_of(const json_t *template, const json_t *hdpl,
                           const struct asm_component *component)
{
    cor_auto_free char *group = hyb_group_new(component->subject);
    struct cor_kind kind = {.group = group, .name = cor_kind_name(component->subject)};
    struct cor_key key = component->subject_key;
    const char *ns = meta_nonempty(cor_namespace(template)) ?: cor_namespace(hdpl);
    return cor_is_kind(template, &kind) && cor_str_equal(cor_name(template), key.name) &&
           (!*key.ns || cor_str_equal(ns, key.ns));
}

static bool stands_for(const json_t *hdpl, const struct asm_component *component)
{
    cor_each (entry, cor_get(hdpl, "spec", "hybridtemplates")) {
        if (is_template_of(cor_get(entry, "template"), hdpl, component))
            return !is_from_another_cluster(hdpl, component);
    }
    return false;
}

static bool is_free(const struct asm_assembly *assembly, const char *name)
{
    return cor_is_dns_subdomain(name) && !asm_hdpl_get(assembly, name) &&
           !cor_has(assembly->hdpls, name);
}

char *asm_hdpl_name_new(const struct asm_assembly *assembly, const struct asm_component *component,
                        struct cor_error *err)
{
    cor_auto_free char *raw = hyb_raw_name_new(
        component->cluster_key.name, cor_kind_name(component->subject), component->subject_key);
    cor_auto_free char *plain = hyb_cut_name_new(raw, NAME_LIMIT);
    cor_auto_free char *hashed = hyb_hashed_name_new(raw);

    if (stands_for(asm_hdpl_get(assembly, plain), component))
        return cor_take(&plain);
    if (stands_for(asm_hdpl_get(assembly, hashed), component))
        return cor_take(&hashed);
    if (is_free(assembly, plain))
        return cor_take(&plain);
    if (is_free(assembly, hashed))
        return cor_take(&hashed);
    hyb_fail(err, HYB_NAME_CONFLICT, "Deployable '%s' stands for something else", hashed);
    return NULL;
}
