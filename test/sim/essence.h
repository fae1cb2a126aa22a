/* What two runs of one story must agree on. */
#ifndef SIM_ESSENCE_H
#define SIM_ESSENCE_H

#include "fake/apiserver.h"

/*
 * Every object, by kind and key, less what only records the way there: Events, times,
 * counters, old revisions, and UIDs and generated names, for which the objects' plain names stand.
 */
json_t *essence_new(const struct cor_fake_server *server);

/* Adds the id that `object` has in an essence to the keys of `ids`, unless it is a revision. */
void essence_note(json_t *ids, const json_t *object);

/* Adds how `actual` departs from `expected`, for people. */
void essence_explain(struct cor_buf *out, const json_t *expected, const json_t *actual);

#endif
