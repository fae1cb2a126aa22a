/*
 * A libcurl multi handle, with the connections that it keeps, driven by the event loop. Each multi
 * carries one class of requests, so that the classes neither wait for each other nor fail together.
 */
#ifndef COR_CLIENT_MULTI_H
#define COR_CLIENT_MULTI_H

#include "base/loop.h"
#include "client/transport.h"

#include <curl/curl.h>

struct cor_multi {
    CURLM *handle;
    struct cor_loop *loop;
    struct cor_timer timer;
    int request_class; /* private to multi.c */

    /* Called outside libcurl, so it may add and remove easy handles, but not release the multi. */
    void (*on_finished)(CURL *easy, CURLcode result);
};

/* Makes a multi for the class of requests that `request` is in. It must not move. */
void cor_multi_init(struct cor_multi *multi, struct cor_loop *loop,
                    const struct cor_request *request,
                    void (*on_finished)(CURL *easy, CURLcode result));

/* Closes its connections. Every easy handle must have been removed. */
void cor_multi_release(struct cor_multi *multi);

/* Whether `request` is of the multi's class. */
bool cor_multi_accepts(const struct cor_multi *multi, const struct cor_request *request);

#endif
