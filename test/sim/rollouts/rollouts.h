/*
 * One set or Deployable that is rolled out over a few targets, by its real controller.
 *
 * A run starts from a first version that is healthy everywhere. The user edits it, and then acts at
 * random while faults come and go. In the end the faults stop, and a good version must reach every
 * target. audit.h says what must hold on the way.
 */
#ifndef SIM_ROLLOUTS_ROLLOUTS_H
#define SIM_ROLLOUTS_ROLLOUTS_H

#include "faults.h"
#include "rollouts/milestones.h"

/* `verdict` gets what goes wrong first. Returns the number of the controller's writes. */
size_t rollouts_run(const json_t *family, struct faults *faults, struct milestones *milestones,
                    struct cor_buf *verdict);

#endif
