/*
 * What the files of the fake API server share: its state, and a request on its way through.
 *
 * apiserver.c receives a request, request.c parses it, and discovery.c, reads.c or writes.c fills
 * in the response, which apiserver.c then delivers.
 */
#ifndef COR_FAKE_REQUEST_H
#define COR_FAKE_REQUEST_H

#include "base/dlist.h"
#include "base/vec.h"
#include "fake/apiserver.h"

#include <coracle/selector.h>

struct cor_fake_server {
    struct cor_transport transport;
    struct cor_loop *loop;
    struct cor_storage *storage;
    struct cor_vec kinds; /* those that are served; borrowed */
    bool fills_defaults;
    cor_admit_fn *admit; /* or NULL */
    void *admit_arg;
    cor_mutate_fn *mutate; /* or NULL */

    size_t open_transfers;
    struct cor_dlist watches; /* the open transfers that are watches */
    struct cor_vec snapshots; /* of the lists that have pages left, oldest first */
    uint64_t lists_started;
};

struct cor_fake_request {
    struct cor_fake_server *server;
    struct cor_request http;

    /* Filled in by cor_fake_parse(). */
    const struct cor_kind *kind;
    char *api_version;
    struct cor_key key; /* the name is "" for a collection, and the namespace "" for all */
    bool is_status;
    bool wants_metadata;
    struct cor_selector *labels;
    json_t *fields;   /* the terms of the field selector, each with a "path" and a "value" */
    json_t *segments; /* of the path, decoded */
    json_t *query;    /* decoded */

    uint64_t start_version; /* a watch does not report changes up to this one */

    int status;
    struct cor_buf response; /* the part of the body that has not been delivered yet */
};

/* request.c. The functions that return bool return false once they have refused the request. */

/* `request` needs release either way. */
bool cor_fake_parse(struct cor_fake_request *request);
void cor_fake_request_release(struct cor_fake_request *request);

/* A query parameter as a number; 0 if it is absent. */
uint64_t cor_fake_query_number(const struct cor_fake_request *request, const char *parameter);

/* Whether `object`, which may be NULL, is in the collection and passes its selectors. */
bool cor_fake_selects(const struct cor_fake_request *request, const json_t *object);

/* `object` in the version and form asked for. It shares members: edit only its top level. */
json_t *cor_fake_converted_new(const struct cor_fake_request *request, const json_t *object);

/* Responds with `object` in that form. */
void cor_fake_respond_object(struct cor_fake_request *request, int status, const json_t *object);
void cor_fake_respond(struct cor_fake_request *request, int status, const json_t *body);

/* The Status object of a failure. */
json_t *cor_fake_failure_new(int status, const char *reason, const char *message);

/* Responds with such a Status. */
bool cor_fake_refuse(struct cor_fake_request *request, int status, const char *reason,
                     const char *format, ...) COR_PRINTF(4, 5);
bool cor_fake_not_found(struct cor_fake_request *request);

/* discovery.c */

/* Responds to /api or /apis. False, doing nothing, for any other path. */
bool cor_fake_discovery(struct cor_fake_request *request);

/* reads.c */

void cor_fake_get(struct cor_fake_request *request);

/* A continue token expires with its list's last page, or once 64 newer lists are unfinished. */
void cor_fake_list(struct cor_fake_request *request);
void cor_fake_drop_snapshots(struct cor_fake_server *server);

/*
 * Adds the events since the version asked for or, with none, an ADDED for each object. If that
 * version is too old, adds an ERROR and returns false: the watch is over.
 */
bool cor_fake_watch_start(struct cor_fake_request *watch);

/* Adds the event, if any, that `revision` is to the watch `arg`, a struct cor_fake_request. */
void cor_fake_watch_report(void *arg, const struct cor_revision *revision);

/* Adds a BOOKMARK at the storage's version, if the watch allows them. */
void cor_fake_watch_bookmark(struct cor_fake_request *watch);

/* writes.c */

/* Carries out, or refuses, a request with any method but GET. */
void cor_fake_write(struct cor_fake_request *request);

#endif
