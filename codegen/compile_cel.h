/*
 * Compiles a CEL rule into the tree of meta/cel.h. A part of CEL that is not listed there fails
 * with COR_E_INVALID.
 */
#ifndef CODEGEN_COMPILE_CEL_H
#define CODEGEN_COMPILE_CEL_H

#include "source.h"

/* Defines a struct cel, and returns its name; or NULL. A transition rule reads oldSelf. */
const char *compile_cel(struct source *source, const char *rule, bool *is_transition,
                        struct cor_error *err);

#endif
