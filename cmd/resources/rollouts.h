/* How tables show a rollout_record_new(), which an object's record has under "rollout". */
#ifndef CMD_RESOURCES_ROLLOUTS_H
#define CMD_RESOURCES_ROLLOUTS_H

#include "printer.h"

extern const struct column rollout_stage_columns[];

/* A `write` for the phase and the stage, as in "Soaking(canary)". */
void column_rollout(struct cor_buf *cell, const json_t *record, const char *key);

/* Adds the sections "Rollout" and "Stages" for an object's record, if the object is staged. */
void rollout_write_sections(struct cor_buf *out, const json_t *record);

#endif
