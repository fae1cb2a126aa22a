/*
 * One reference in the spec of an assembler, and what it stands for. It is learnt in three stages,
 * each of which needs the one before: a component that is assembled already needs only the first.
 */
#ifndef CONTROLLERS_ASSEMBLER_COMPONENT_H
#define CONTROLLERS_ASSEMBLER_COMPONENT_H

#include "assembler/assembly.h"

enum asm_form {
    ASM_HDPL,    /* an hdpl, which only joins the application */
    ASM_OBJECT,  /* an object on the hub */
    ASM_WRAPPER, /* the payload of a wrapper */
    ASM_STUB,    /* an object on a managed cluster, known by name alone */
};

struct asm_component {
    const json_t *ref;
    enum asm_form form;
    char *cluster_text;
    struct cor_key cluster_key; /* empty on the hub */

    /* From asm_component_check(). */
    struct cor_key key;            /* of what `ref` points at */
    char *origin;                  /* for `assembled-from` */
    const struct cor_kind *kind;   /* of a hub object */
    struct cor_served_kind served; /* likewise */

    /* From asm_component_identify(). */
    const json_t *cluster;      /* NULL on the hub */
    const json_t *subject;      /* has the `apiVersion` and `kind` of the template */
    struct cor_key subject_key; /* the template's */

    /* From asm_component_check_source(), at the latest. */
    const json_t *source; /* the hub object or the wrapper; NULL for a stub */
};

/* `cluster` is as the spec has it, and NULL for the hub. */
struct asm_component *asm_component_new(const json_t *ref, const char *cluster);
void asm_component_free(struct asm_component *component);
COR_DEFINE_CLEANUP(asm_component)

/* All that can be checked of the reference without looking anything up. */
bool asm_component_check(const struct asm_assembly *assembly, struct asm_component *component,
                         struct cor_error *err);

/* Finds its cluster, and which object its template will be of. */
bool asm_component_identify(const struct asm_assembly *assembly, struct asm_component *component,
                            struct cor_error *err);

/* Finds its source, and checks that the hdpl of that name may take it over. */
bool asm_component_check_source(const struct asm_assembly *assembly,
                                struct asm_component *component, const char *hdpl_name,
                                struct cor_error *err);

json_t *asm_component_template_new(const struct asm_assembly *assembly,
                                   const struct asm_component *component, struct cor_error *err);

#endif
