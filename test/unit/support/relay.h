/* A transport in front of another, which plays a bad link. */
#ifndef TEST_SUPPORT_RELAY_H
#define TEST_SUPPORT_RELAY_H

#include "base/vec.h"
#include "client/transport.h"

struct relay {
    struct cor_transport transport;
    struct cor_transport *server;
    struct cor_vec transfers;

    bool holds_events;       /* until relay_flush() */
    const char *only_holds;  /* if set, those of watches whose target has this in it */
    int replies_to_lose;     /* of writes, which the server still carries out */
    const char *forbidden;   /* requests whose target has this in it get a 403 */
    const char *unreachable; /* and with this, no answer */
    bool fails_discovery;    /* it gets no answer */
    bool has_stale_core;     /* discovery cannot say what the core group has */
};

void relay_init(struct relay *relay, struct cor_transport *server);
void relay_release(struct relay *relay);

/* Breaks off every watch. The events that were held are lost. */
void relay_cut(struct relay *relay);

/* Delivers the watch events that were held, and holds no more. */
void relay_flush(struct relay *relay);

#endif
