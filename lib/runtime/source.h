/* A controller's declarations, each joined to the feed that serves it. */
#ifndef COR_RUNTIME_SOURCE_H
#define COR_RUNTIME_SOURCE_H

#include "cache/feed.h"

struct cor_source {
    const struct cor_watch *watch;
    struct cor_feed *feed;
    struct cor_fields *fields; /* those of this watch alone; the feed may hold more */
    struct cor_worker *worker;
    enum cor_kind_state state; /* at the worker's last review */
};

struct cor_sources {
    struct cor_source *items; /* the primary first */
    size_t len;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define cor_each_source(source, sources)                                                           \
    for (struct cor_source *source = (sources)->items; source < (sources)->items + (sources)->len; \
         source++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
