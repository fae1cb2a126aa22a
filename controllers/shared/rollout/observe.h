/*
 * A rollout as it is seen between two reconciles: by commands and by a metrics scrape. All comes
 * from the object's condition and from the stored `state`, which may be NULL.
 */
#ifndef CONTROLLERS_SHARED_ROLLOUT_OBSERVE_H
#define CONTROLLERS_SHARED_ROLLOUT_OBSERVE_H

#include "shared/rollout/rollout.h"

/* Whether the rollout has halted, and no retry is waiting for the controller to see it. */
bool rollout_is_halted(const json_t *object, const json_t *state);

/* The rollout as `get -o json` prints it. docs/reference/commands.md lists the keys. */
json_t *rollout_record_new(const json_t *object, const json_t *state);

/* One revision of an object's history. */
struct rollout_revision {
    int64_t number;
    const char *change_cause; /* or NULL */
    bool is_current;
    bool is_last_good;
    const json_t *spec; /* the members of the object's spec that it records */
};

/* It has "revision", "change_cause", "current", "last_good" and "spec". */
json_t *rollout_revision_new(struct rollout_revision revision);

/* Adds the gauges of a staged object, and nothing for any other. */
void rollout_measure(const json_t *object, const json_t *state, struct cor_page *page);

#endif
