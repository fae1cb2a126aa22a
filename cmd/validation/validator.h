/* Judges the objects in files by Coracle's CRDs, as an API server would: see docs/validation.md. */
#ifndef CMD_VALIDATION_VALIDATOR_H
#define CMD_VALIDATION_VALIDATOR_H

#include "cli/flags.h"
#include "object/validator.h"

extern const struct cor_flag validate_flag;

/* One that does as that flag says. */
struct cor_validator *validator_new(const struct cor_args *args);
void validator_free(struct cor_validator *validator);

#endif
