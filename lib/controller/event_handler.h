/* Turns a change to a watched object into the keys that must be reconciled. */
#ifndef COR_CONTROLLER_EVENT_HANDLER_H
#define COR_CONTROLLER_EVENT_HANDLER_H

#include "controller/reconcile.h"

/* The event handler of one controller. Map functions know it by this name, and call cor_wake(). */
struct cor_wakeups {
    const struct cor_controller_context *context;
    struct cor_workqueue *queue;
    const struct cor_map *active_reconciles; /* the reconciles under way, by key */

    const struct cor_entry *changed; /* the object being handled; NULL if it is gone */
    char *fault; /* owned: the first mistake of a map function since cor_wake_all(); or NULL */
};

/* Wakes every key that the change concerns. Either entry may be NULL. */
void cor_wake_for_change(struct cor_wakeups *wakeups, const struct cor_source *source,
                         const struct cor_entry *before, const struct cor_entry *after);

/* Wakes every primary object, and the keys that `map` functions and owner labels name. */
void cor_wake_all(struct cor_wakeups *wakeups);

/*
 * Wakes `keys`, which are in the form of cor_entry_key(). It sorts them first, so that a simulation
 * with the same seed runs the same way.
 */
void cor_wake_keys(struct cor_wakeups *wakeups, struct cor_vec *keys);

#endif
