/* The Application of an assembler, and the label by which it selects its hdpls. */
#ifndef CONTROLLERS_ASSEMBLER_APPLICATION_H
#define CONTROLLERS_ASSEMBLER_APPLICATION_H

#include <coracle/plan.h>

void asm_plan_new_application(struct cor_plan *plan, const json_t *assembler);

/* ApplicationConflict if it is somebody else's or being deleted. */
bool asm_check_application(const json_t *application, const json_t *assembler,
                           struct cor_error *err);

/* Makes it select the hdpls that have its label, and nothing else. */
void asm_plan_selector(struct cor_plan *plan, const json_t *application);

void asm_set_member(json_t *hdpl, const json_t *application, bool is_member);
bool asm_is_member(const json_t *hdpl, const json_t *application);

#endif
