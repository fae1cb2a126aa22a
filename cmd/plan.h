/* The library's `plan` command, with its files checked against Coracle's CRDs. */
#ifndef CMD_PLAN_H
#define CMD_PLAN_H

#include "cli/command.h"

extern const struct cor_command command_plan;

#endif
