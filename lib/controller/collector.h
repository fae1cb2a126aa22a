/* One reading of one controller's meter, a key at a time. The cache may change between steps. */
#ifndef COR_CONTROLLER_COLLECTOR_H
#define COR_CONTROLLER_COLLECTOR_H

#include "controller/reconcile.h"

struct cor_collector;

/* Finds the keys. Borrows `context`, whose controller must have a meter. */
struct cor_collector *cor_collector_new(const struct cor_controller_context *context);
void cor_collector_free(struct cor_collector *collector);

/* Takes a step, unless it is done. Returns whether it did. */
bool cor_collector_step(struct cor_collector *collector);

/* Adds its gauges to `out`; none at all if the meter looked at a kind that could not be seen. */
void cor_collector_print(struct cor_collector *collector, struct cor_buf *out);

#endif
