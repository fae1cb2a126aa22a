#include "assembler/assembly.h"

#include "hybrid/kinds.h"

#include <stdlib.h>

struct asm_assembly *asm_assembly_new(const struct cor_view *view, struct cor_plan *plan,
                                      const json_t *application)
{
    struct asm_assembly *assembly = cor_alloc(sizeof *assembly);
    *assembly = (struct asm_assembly){
        .view = view,
        .plan = plan,
        .ns = cor_namespace(application),
        .application = application,
        .origins = cor_object_new(),
        .sources = cor_object_new(),
        .hdpls = cor_object_new(),
        .rules = cor_object_new(),
    };
    return assembly;
}

void asm_assembly_free(struct asm_assembly *assembly)
{
    if (!assembly)
        return;
    json_decref(assembly->origins);
    json_decref(assembly->sources);
    json_decref(assembly->hdpls);
    json_decref(assembly->rules);
    free(assembly);
}

const json_t *asm_hdpl_get(const struct asm_assembly *assembly, const char *name)
{
    return cor_view_get(assembly->view, &kind_hybrid_deployable,
                        (struct cor_key){assembly->ns, name});
}
