/* One object of a built-in kind, followed by name. The right to read that name is enough. */
#ifndef COR_CACHE_OBJECT_INFORMER_H
#define COR_CACHE_OBJECT_INFORMER_H

#include "client/client.h"
#include "client/resource.h"

/* What it points to is borrowed for as long as the object is followed. */
struct cor_object_informer_options {
    struct cor_loop *loop;
    struct cor_client *client;
    const struct cor_kind *kind; /* in the first of its versions */
    struct cor_key key;
    const char *const *fields; /* as in cor_watch.fields */

    /* Fired soon when the object becomes known, and whenever it changes or stops being stale. */
    struct cor_timer *wakeup;
};

struct cor_object_informer;

struct cor_object_informer *
cor_object_informer_new(const struct cor_object_informer_options *options);
void cor_object_informer_free(struct cor_object_informer *watched);

const struct cor_resource *cor_object_informer_resource(const struct cor_object_informer *watched);

/* Whether it has synced. Only then does a NULL object mean that there is none. */
bool cor_object_informer_is_known(const struct cor_object_informer *watched);
json_t *cor_object_informer_object_new(const struct cor_object_informer *watched);

/* Whether it is known, but may be out of date. Nothing should be written from it meanwhile. */
bool cor_object_informer_is_stale(const struct cor_object_informer *watched);

/* Makes it stale until the object has been read again. */
void cor_object_informer_refresh(struct cor_object_informer *watched);

/* How long ago a kept field was seen to change. */
uint64_t cor_object_informer_age_ms(const struct cor_object_informer *watched);

/* Takes in the reply to a write of ours, ahead of the watch. */
void cor_object_informer_learn(struct cor_object_informer *watched,
                               const struct cor_response *response);

#endif
