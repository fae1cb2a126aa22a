/* Completion in shells. Their scripts know no flag: they ask the program, so they never go stale.
 */
#ifndef COR_CLI_COMPLETION_H
#define COR_CLI_COMPLETION_H

#include "cli/command.h"

/* The command by which they ask. Help does not show it. */
#define COR_COMPLETE "__complete"

/*
 * Prints what the last of `words`, which follow the program's name, could become: a line for each,
 * with a tab before its description. After none, shells offer files.
 */
void cor_complete(const struct cor_suite *suite, size_t count, char **words);

#endif
