/* What the controller has stored about the rollout, as the commands would read it. */
#ifndef SIM_ROLLOUTS_RECORD_H
#define SIM_ROLLOUTS_RECORD_H

#include "rollouts/spec.h"

#include "shared/rollout/engine.h"

struct record {
    enum rollout_phase phase; /* by the condition */
    struct version good;      /* all 0 before the first is stored */
    json_t *state;

    /* The targets that have an entry in the state. */
    uint64_t turns;
    uint64_t changing;
};

struct record record_read(const json_t *family, const struct cor_storage *hub);
void record_release(struct record *record);

bool record_says_halted(const struct record *record);

/* Whether both are about the same version and the same retry. */
bool record_continues(const struct record *record, const struct record *earlier);

#endif
