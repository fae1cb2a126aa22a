/* One cluster in memory, with all controllers on the real runtime, living through one story. */
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include "faults.h"

struct world;

/* Borrows all. `verdict` gets what goes wrong first, after which the world stands still. */
struct world *world_new(const json_t *family, struct faults *faults, struct cor_buf *verdict);
void world_free(struct world *world);
COR_DEFINE_CLEANUP(world)

/* Plays one round of a story, with faults that end soon after its last act. */
void world_play(struct world *world, const json_t *round);

/* Goes on until nothing has been written for longer than any retry waits. Returns the essence. */
json_t *world_rest(struct world *world);

/* Goes on until the essence is `expected`, if that is not NULL, and Deployables have arrived. */
void world_reach(struct world *world, const json_t *expected);

/* Checks that writes stop at `expected`, and that a new process finds nothing to write. */
void world_end(struct world *world, const json_t *expected);

/* What Coracle has tried to delete since the round began, as the keys of a mapping. */
const json_t *world_deleted(const struct world *world);

/* The writes that have been accepted, Events aside. */
size_t world_writes(const struct world *world);

#endif
