/* One reading of one controller's meter, a key at a time. The cache may change between steps. */
#ifndef COR_RUNTIME_GAUGING_H
#define COR_RUNTIME_GAUGING_H

#include "runtime/pass.h"

struct cor_gauging;

/* Finds the keys. Borrows `context`, whose controller must have a meter. */
struct cor_gauging *cor_gauging_new(const struct cor_pass_context *context);
void cor_gauging_free(struct cor_gauging *gauging);

/* Takes a step, unless it is done. Returns whether it did. */
bool cor_gauging_step(struct cor_gauging *gauging);

/* Adds its gauges to `out`; none at all if the meter looked at a kind that could not be seen. */
void cor_gauging_print(struct cor_gauging *gauging, struct cor_buf *out);

#endif
