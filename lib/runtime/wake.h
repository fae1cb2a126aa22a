/* Which keys a change to a watched object concerns, as its declaration has it. */
#ifndef COR_RUNTIME_WAKE_H
#define COR_RUNTIME_WAKE_H

#include "runtime/queue.h"
#include "runtime/source.h"

struct cor_wakeups {
    struct cor_queue *queue;
    const struct cor_sources *sources;
    int64_t now;
};

/* Adds the keys that both forms of an object map to, other than a primary object's own. */
void cor_wake_for(struct cor_wakeups *wakeups, const struct cor_source *source,
                  const struct cor_entry *before, const struct cor_entry *after);

/* Adds every primary object, and the keys that `map` functions name, whose objects may be gone. */
void cor_wake_all(struct cor_wakeups *wakeups);

#endif
