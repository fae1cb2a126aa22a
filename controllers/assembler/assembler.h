/* Turns an ApplicationAssembler into an Application and a hybrid Deployable for each component. */
#ifndef COR_ASSEMBLER_ASSEMBLER_H
#define COR_ASSEMBLER_ASSEMBLER_H

#include <coracle/controller.h>

extern const struct cor_controller cor_controller_assembler;

#endif
