/*
 * The dependencies among a controller's primary objects: whom a change wakes, and which objects
 * depend on each other in a cycle. No object is parsed for it.
 */
#ifndef COR_CONTROLLER_DEPENDENCIES_H
#define COR_CONTROLLER_DEPENDENCIES_H

#include "controller/source.h"
#include "controller/workqueue.h"

struct cor_dependencies;

/* `primary` and `queue` are borrowed. Without `depends_on` in the watch, there are never any. */
struct cor_dependencies *cor_dependencies_new(const struct cor_source *primary,
                                              struct cor_workqueue *queue);
void cor_dependencies_free(struct cor_dependencies *dependencies);

/* Wakes the objects that name the one that has changed. */
void cor_dependencies_note(struct cor_dependencies *dependencies, const struct cor_entry *before,
                           const struct cor_entry *after);

/* Has the next update search the whole graph. Call it when changes may have been missed. */
void cor_dependencies_reset(struct cor_dependencies *dependencies);

/*
 * Brings the cycles up to date, and wakes the members of those that have formed or broken. One
 * search of the graph covers all the objects that have changed.
 */
void cor_dependencies_update(struct cor_dependencies *dependencies);

/* As cor_view_cycle(), as of the last update. */
const json_t *cor_dependencies_cycle(const struct cor_dependencies *dependencies,
                                     struct cor_key key);

#endif
