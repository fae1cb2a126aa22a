/* Which keys a change to a watched object concerns, as its declaration has it. */
#ifndef COR_CONTROLLER_EVENT_HANDLER_H
#define COR_CONTROLLER_EVENT_HANDLER_H

#include "controller/source.h"
#include "controller/workqueue.h"

struct cor_wakeups {
    struct cor_workqueue *queue;
    const struct cor_sources *sources;
    int64_t now;

    /* A key that has a pass under way is left to that, which may have made the change itself. */
    const struct cor_map *running;   /* by key */
    const struct cor_entry *changed; /* as it is now; NULL if it is gone, or there is no one */
};

/* As cor_wake(), for a key in the form of cor_entry_key(). */
void cor_wake_key(struct cor_wakeups *wakeups, const char *key);

/* Adds the keys that both forms of an object map to, other than a primary object's own. */
void cor_wake_for(struct cor_wakeups *wakeups, const struct cor_source *source,
                  const struct cor_entry *before, const struct cor_entry *after);

/* Adds every primary object, and the keys that `map` functions name, whose objects may be gone. */
void cor_wake_all(struct cor_wakeups *wakeups);

#endif
