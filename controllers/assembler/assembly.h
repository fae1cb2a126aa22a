/* One pass over an assembler whose Application exists. */
#ifndef CONTROLLERS_ASSEMBLER_ASSEMBLY_H
#define CONTROLLERS_ASSEMBLER_ASSEMBLY_H

#include <coracle/plan.h>

struct asm_assembly {
    const struct cor_view *view;
    struct cor_plan *plan;
    const char *ns;
    const json_t *application;

    /* What the components so far have accounted for, as sets: see meta_add_key(). */
    json_t *origins;
    json_t *sources; /* by UID */
    json_t *hdpls;   /* by name, whether they exist or are planned */
    json_t *rules;   /* the names of those planned, and the UIDs of their clusters */

    bool has_failed;
    bool is_waiting;
};

struct asm_assembly *asm_assembly_new(const struct cor_view *view, struct cor_plan *plan,
                                      const json_t *application);
void asm_assembly_free(struct asm_assembly *assembly);
COR_DEFINE_CLEANUP(asm_assembly)

/* The hdpl of that name in the assembler's namespace, or NULL. */
const json_t *asm_hdpl_get(const struct asm_assembly *assembly, const char *name);

#endif
