/*
 * Checks the objects in files against Coracle's CRDs, as an API server would. See
 * docs/reference/validation.md.
 */
#ifndef CMD_VALIDATION_VALIDATOR_H
#define CMD_VALIDATION_VALIDATOR_H

#include "cli/command.h"
#include "object/validator.h"

extern const struct cor_flag validate_flag;

/* A validator that treats unknown fields as --validate says. It borrows `invocation`. */
struct cor_validator *validator_new(const struct cor_invocation *invocation);
void validator_free(struct cor_validator *validator);

#endif
