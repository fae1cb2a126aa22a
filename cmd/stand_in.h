/*
 * A stand-in for all that `render` lacks of a real fleet: Kubernetes' own controllers, the
 * kubelets, and the agents of managed clusters. It only writes status.
 */
#ifndef CMD_STAND_IN_H
#define CMD_STAND_IN_H

#include "fake/sandbox.h"

/*
 * Reports each workload and wrapper as applied and healthy, unless it has one of `failing_images`,
 * which ends in NULL. Each new outcome for a workload's pods gets a cor_render_note().
 */
void stand_in_report(struct cor_sandbox *sandbox, const char *const *failing_images);

#endif
