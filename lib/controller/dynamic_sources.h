/*
 * One controller's sources for the kinds of coracle/dynamic.h.
 *
 * A source is made when a reconciler first finds its kind. It is never freed before the controller,
 * since steps and reads point to it. Its informer starts when a reconciler calls cor_view_watch(),
 * and stops once no key's latest reconcile has done so.
 */
#ifndef COR_CONTROLLER_DYNAMIC_SOURCES_H
#define COR_CONTROLLER_DYNAMIC_SOURCES_H

#include "controller/event_handler.h"

struct cor_dynamic_sources;

/* Borrows `wakeups`. `on_change` gets the source as its argument, with `owner` in it. */
struct cor_dynamic_sources *cor_dynamic_sources_new(struct cor_wakeups *wakeups,
                                                    cor_change_fn *on_change, void *owner);
void cor_dynamic_sources_free(struct cor_dynamic_sources *dynamic);

/* Every struct cor_source so far. This and the next two accept NULL, which has none. */
const struct cor_vec *cor_dynamic_sources_all(const struct cor_dynamic_sources *dynamic);

/* Call when the cluster's state may have changed. Wakes the keys that would get another answer. */
void cor_dynamic_sources_update(struct cor_dynamic_sources *dynamic);

/*
 * Call when a key's read set has changed. The informers that no key needs are stopped in a while.
 */
void cor_dynamic_sources_sweep_soon(struct cor_dynamic_sources *dynamic);

/* As cor_view_find_kind() and cor_view_watch(), but the caller records the look-ups. */
const struct cor_source *cor_dynamic_sources_find(struct cor_dynamic_sources *dynamic,
                                                  struct cor_kind_query query,
                                                  struct cor_error *err);
bool cor_dynamic_source_watch(const struct cor_source *source, struct cor_error *err);

#endif
