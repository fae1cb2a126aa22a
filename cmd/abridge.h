/* Keeps the records of a rollout from crowding the real changes out of a plan's diff. */
#ifndef CMD_ABRIDGE_H
#define CMD_ABRIDGE_H

#include <coracle/json.h>

/*
 * Leaves out the specs in a Deployable's history and in the ControllerRevision that holds a set's
 * rollout, and shortens the state of the rollout.
 */
void abridge_rollout(json_t *object);

#endif
