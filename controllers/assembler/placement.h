/* Placing a new hdpl where its component already is. */
#ifndef CONTROLLERS_ASSEMBLER_PLACEMENT_H
#define CONTROLLERS_ASSEMBLER_PLACEMENT_H

#include "assembler/component.h"

extern const struct cor_index asm_hybrid_rules_by_cluster;
extern const struct cor_index asm_ocm_rules_by_cluster;

/* The deployer type of the template of a component whose source has been checked. Owned. */
char *asm_template_type_new(const struct asm_assembly *assembly,
                            const struct asm_component *component);

/* Gives `hdpl` its placement, or first creates the rule that this will refer to. */
bool asm_plan_placement(struct asm_assembly *assembly, const struct asm_component *component,
                        const json_t *hdpl, struct cor_error *err);

#endif
