/* The mistakes that a program's author can make, found before any command runs. */
#ifndef COR_CLI_VALIDATION_H
#define COR_CLI_VALIDATION_H

#include "cli/command.h"

/* Fails with COR_E_BUG, and names the member. */
bool cor_suite_check(const struct cor_suite *suite, struct cor_error *err);

#endif
