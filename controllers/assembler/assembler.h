/* Turns an ApplicationAssembler into an Application and a hybrid Deployable for each component. */
#ifndef CONTROLLERS_ASSEMBLER_ASSEMBLER_H
#define CONTROLLERS_ASSEMBLER_ASSEMBLER_H

#include <coracle/controller.h>

extern const struct cor_controller assembler_controller;

#endif
