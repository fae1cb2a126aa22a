/* A libcurl multi handle, with the connections that it keeps, driven by the event loop. */
#ifndef COR_CLIENT_MULTI_H
#define COR_CLIENT_MULTI_H

#include "base/loop.h"

#include <curl/curl.h>

struct cor_multi {
    CURLM *handle;
    struct cor_loop *loop;
    struct cor_timer timer;

    /* After a burst of reads, a connection is read only this often. 0 at first. */
    uint64_t pace_ms;

    /* Called outside libcurl, so it may add and remove easy handles, but not release the multi. */
    void (*on_finished)(CURL *easy, CURLcode result);
};

void cor_multi_init(struct cor_multi *multi, struct cor_loop *loop,
                    void (*on_finished)(CURL *easy, CURLcode result));

/* Closes its connections. Every easy handle must have been removed. */
void cor_multi_release(struct cor_multi *multi);

#endif
