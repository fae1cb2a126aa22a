/* Keeps the records of a rollout from crowding the real changes out of a plan's diff. */
#ifndef CMD_ABRIDGE_H
#define CMD_ABRIDGE_H

#include <coracle/json.h>

/* Leaves out the templates in a Deployable's history or a set's checkpoint, and shortens the state.
 */
void abridge_rollout(json_t *object);

#endif
