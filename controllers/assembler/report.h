/* The status of an assembler. */
#ifndef CONTROLLERS_ASSEMBLER_REPORT_H
#define CONTROLLERS_ASSEMBLER_REPORT_H

#include "assembler/assembly.h"

/* The phase is "" while steps remain. */
#define ASM_COMPLETED "Completed"
#define ASM_FAILED "Failed"

/* Leaves in the status what only the pass knows, for asm_report() to finish. */
void asm_draft_status(const struct asm_assembly *assembly);

void asm_report(const struct cor_view *view, const json_t *assembler, struct cor_plan *plan);

#endif
