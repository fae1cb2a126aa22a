/*
 * Keeps Events from flooding the server, in the way that kubectl's users know from other
 * controllers.
 *
 * A repeat raises the count of the first. From the tenth different message with one reason, and no
 * pause of ten minutes, they all fold into one Event. Each object has 25 Events of a type to spend,
 * and earns one more every five minutes. Each of the three tables keeps its 4096 latest rows.
 */
#ifndef COR_EVENTS_CORRELATOR_H
#define COR_EVENTS_CORRELATOR_H

#include "events/recorder.h"

struct cor_correlator;

struct cor_correlator *cor_correlator_new(struct cor_loop *loop);
void cor_correlator_free(struct cor_correlator *correlator);

struct cor_correlation {
    bool is_dropped;
    bool is_combined;
    int64_t count;         /* 1 for a new Event */
    int64_t first_unix_ns; /* unique to the Event, and the same for its repeats */
};

struct cor_correlation cor_correlate(struct cor_correlator *correlator, const char *controller,
                                     const struct cor_event *event);

#endif
