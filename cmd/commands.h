/* The commands that only Coracle's own program has. Those for joining are in join/commands.h. */
#ifndef CMD_COMMANDS_H
#define CMD_COMMANDS_H

#include "cli/command.h"

extern const struct cor_command command_agent;
extern const struct cor_command command_describe;
extern const struct cor_command command_get;
extern const struct cor_command command_rollout;

/* These two take the place of the library's, and add to them. */
extern const struct cor_command command_plan;
extern const struct cor_command command_render;

#endif
