/*
 * Kubernetes Events. Recording one never blocks or fails; what cannot be sent is dropped.
 *
 * At most 1000 wait. One that gets no answer is tried 12 times, 10 s apart, and one that the server
 * refuses is not tried again. See events/correlator.h for repeats and rate limits.
 */
#ifndef COR_EVENTS_RECORDER_H
#define COR_EVENTS_RECORDER_H

#include "client/client.h"

#include <coracle/plan.h>

/* An Event as a plan holds it. */
struct cor_event {
    json_t *subject; /* an object reference */
    enum cor_event_type type;
    char *reason;
    char *message;
};

struct cor_event *cor_event_new(const json_t *object, enum cor_event_type type, const char *reason,
                                const char *message);
void cor_event_free(struct cor_event *event);

struct cor_recorder;

/* Borrows both. */
struct cor_recorder *cor_recorder_new(struct cor_loop *loop, struct cor_client *client);
void cor_recorder_free(struct cor_recorder *recorder);

/* Sends `event` in the name of `controller`. */
void cor_recorder_add(struct cor_recorder *recorder, const char *controller,
                      const struct cor_event *event);

/*
 * Keeps Events from flooding the server, in the way that kubectl's users know from other
 * controllers.
 *
 * A repeat raises the count of the first. From the tenth different message with one reason, and no
 * pause of ten minutes, they all fold into one Event. Each object has 25 Events of a type to spend,
 * and earns one more every five minutes. Each of the three tables keeps its 4096 latest rows.
 */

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
