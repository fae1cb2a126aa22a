/* The command that follows and steers the rollout of a YurtAppSet or a hybrid Deployable. */
#ifndef CMD_ROLLOUT_COMMAND_H
#define CMD_ROLLOUT_COMMAND_H

#include "cli/command.h"

extern const struct cor_command command_rollout;

#endif
