/*
 * A cluster's agent. For a ManifestWork it does what Open Cluster Management's work agent does,
 * each in a write of its own: it adds a finalizer, applies the manifests, and polls their status.
 * So the feedback can be older than the Applied condition, or newer. For a wrapper of the older
 * dialect it writes a phase, which does not say what version it is about.
 */
#ifndef SIM_AGENT_H
#define SIM_AGENT_H

#include "faults.h"
#include "site.h"

struct agent {
    struct site *site;
    struct faults *faults;
    json_t *applied; /* by wrapper's name: the state of things when it was last applied */
    json_t *polled;  /* likewise */
};

void agent_init(struct agent *agent, struct site *site, struct faults *faults);
void agent_release(struct agent *agent);

/* Takes each of its `wrappers` one step on, unless it is late. Returns whether any had a step. */
bool agent_take_turn(struct agent *agent, const json_t *wrappers);

#endif
