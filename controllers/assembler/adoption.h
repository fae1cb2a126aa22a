/* Bringing components into an application, and letting go of them. */
#ifndef CONTROLLERS_ASSEMBLER_ADOPTION_H
#define CONTROLLERS_ASSEMBLER_ADOPTION_H

#include "assembler/component.h"

/* Plans the next step for one component, if any is left. */
bool asm_plan_component(struct asm_assembly *assembly, struct asm_component *component,
                        struct cor_error *err);

/* Takes the label off each hdpl among the references `listed` that no component has claimed. */
void asm_plan_departures(const struct asm_assembly *assembly, const json_t *listed);

#endif
