/*
 * Which assemblers a change concerns. One that is complete depends on nothing but its Application
 * and its hdpls, so most changes wake only those that are unfinished.
 */
#ifndef CONTROLLERS_ASSEMBLER_WAKE_H
#define CONTROLLERS_ASSEMBLER_WAKE_H

#include <coracle/controller.h>

/* What the mapping functions need of the assemblers, and then NULL. */
extern const struct cor_index *const asm_assembler_indexes[];

cor_map_fn asm_wake_for_hdpl;
cor_map_fn asm_wake_for_rule;
cor_map_fn asm_wake_for_cluster;
cor_map_fn asm_wake_for_object;
cor_map_fn asm_wake_for_wrapper;

#endif
