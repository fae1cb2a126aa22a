/* What a plan's diff leaves out, because it only repeats a template that the user wrote. */
#ifndef CMD_ABRIDGE_H
#define CMD_ABRIDGE_H

#include <coracle/json.h>

/* Cuts down a Deployable's history, and the last good version in a set's checkpoint. */
void abridge_history(json_t *object);

#endif
