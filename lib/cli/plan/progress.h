/* Signs of life on stderr while a rehearsal waits for the cluster. A quick one shows none. */
#ifndef COR_CLI_PLAN_PROGRESS_H
#define COR_CLI_PLAN_PROGRESS_H

#include "dryrun/dry_run.h"

struct cor_progress;

/* Borrows both. On a terminal it keeps one line up to date; elsewhere it adds a line every 5 s. */
struct cor_progress *cor_progress_new(struct cor_loop *real_loop,
                                      const struct cor_dry_run *dry_run);

/* Clears that line. */
void cor_progress_free(struct cor_progress *progress);

#endif
