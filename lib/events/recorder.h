/*
 * The event recorder. Recording a Kubernetes Event never blocks or fails; what cannot be sent is
 * dropped. At most 1000 wait. One that gets no response is tried 12 times, 10 s apart, and one that
 * the server refuses is not tried again.
 *
 * Events are correlated as in client-go, so that they cannot flood the server:
 *
 *   - Each object may have a burst of 25 Events of a type, and then one every five minutes.
 *   - A repeat raises the count of the first Event.
 *   - From the tenth different message with one reason, all are combined into one Event, until
 *     there is a pause of ten minutes.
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

    /* However many reconciles report it, at most one Event is sent for a version of the subject. */
    bool is_once_per_version;
};

struct cor_event *cor_event_new(const json_t *object, enum cor_event_type type, const char *reason,
                                const char *message);
void cor_event_free(struct cor_event *event);

struct cor_recorder;

/* Borrows both. */
struct cor_recorder *cor_recorder_new(struct cor_loop *loop, struct cor_client *client);
void cor_recorder_free(struct cor_recorder *recorder);

/* Is told of every Event, even one that is then dropped or combined. */
struct cor_event_listener {
    void (*on_event)(void *arg, const struct cor_event *event); /* or NULL */
    void *arg;
};

void cor_recorder_listen(struct cor_recorder *recorder, struct cor_event_listener listener);

/* Drops every Event that is still on its way. */
void cor_recorder_drop_all(struct cor_recorder *recorder);

/* Sends `event` in the name of `controller`. */
void cor_recorder_add(struct cor_recorder *recorder, const char *controller,
                      const struct cor_event *event);

#endif
