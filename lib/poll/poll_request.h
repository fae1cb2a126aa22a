/* One request of a poll. Its reply is read into samples as it arrives, within 10 s and 16 MiB. */
#ifndef COR_POLL_POLL_REQUEST_H
#define COR_POLL_POLL_REQUEST_H

#include "client/client.h"

#include <coracle/poll.h>

struct cor_poll_request;

/* `failure` is NULL if the whole reply has been read. The callback may free the inquiry. */
typedef void cor_poll_reply_fn(void *arg, const struct cor_error *failure);

/* What it points to is borrowed for the inquiry's life. */
struct cor_poll_request_options {
    struct cor_client *client;
    const struct cor_poll *poll;
    const char *target;
    struct cor_samples *samples;
    cor_poll_reply_fn *on_done;
    void *arg;
};

/* Sends the request. NULL, and no callback, if no object can have the target's name. */
struct cor_poll_request *cor_poll_request_new(const struct cor_poll_request_options *options,
                                              struct cor_error *err);

/* Cancels the request if it is under way. Accepts NULL. */
void cor_poll_request_free(struct cor_poll_request *inquiry);

#endif
