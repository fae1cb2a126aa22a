/* Which hdpl stands for a component. */
#ifndef CONTROLLERS_ASSEMBLER_NAMING_H
#define CONTROLLERS_ASSEMBLER_NAMING_H

#include "assembler/component.h"

extern const struct cor_index asm_hdpls_by_origin;

/* The hdpl that was assembled from this very reference, or NULL. */
const json_t *asm_assembled_hdpl(const struct asm_assembly *assembly,
                                 const struct asm_component *component);

/*
 * For an identified component without one: the name of an hdpl that has its template anyway, else
 * a free name. NULL with NameConflict if there is neither.
 */
char *asm_hdpl_name_new(const struct asm_assembly *assembly, const struct asm_component *component,
                        struct cor_error *err);

#endif
