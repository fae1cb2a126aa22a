/* The commands with which a hub's administrator adds and removes a managed cluster. */
#ifndef CMD_JOIN_COMMANDS_H
#define CMD_JOIN_COMMANDS_H

#include "cli/command.h"

extern const struct cor_command command_join;
extern const struct cor_command command_unjoin;

/* The cluster's name, which is the only operand of either command. A failure is a usage error. */
const char *cluster_operand(const struct cor_args *args, struct cor_error *err);

/* Prints a failure, with advice if it was for lack of permission. Returns COR_EXIT_FAILED. */
enum cor_exit hub_complain(const struct cor_error *err);

#endif
