/* The `agent` command. */
#ifndef CMD_AGENT_H
#define CMD_AGENT_H

#include "cli/command.h"

extern const struct cor_command command_agent;

#endif
