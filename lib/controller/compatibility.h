/* Whether this library has all that a program asks for, which may be built for a later release. */
#ifndef COR_CONTROLLER_COMPATIBILITY_H
#define COR_CONTROLLER_COMPATIBILITY_H

#include <coracle/program.h>

/* `version` is the COR_VERSION of the program's headers. */
bool cor_version_check(int version, struct cor_error *err);

/*
 * These fail if a reserved word is not zero: it is a member that this release would ignore. The
 * first looks at the program's own struct. The second looks at all that a controller points to, and
 * needs one that is otherwise well formed.
 */
bool cor_program_check_reserved(const struct cor_program *program, struct cor_error *err);
bool cor_controller_check_reserved(const struct cor_controller *controller, struct cor_error *err);

#endif
