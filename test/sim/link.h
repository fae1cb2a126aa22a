/* The network between one process and the server: slow, and as broken as `faults` say. */
#ifndef SIM_LINK_H
#define SIM_LINK_H

#include "faults.h"

#include "base/dlist.h"
#include "base/loop.h"
#include "client/transport.h"
#include "fake/storage.h"

struct link {
    struct cor_transport transport;
    struct cor_loop *loop;
    struct cor_transport *server;
    struct faults *faults;
    struct cor_dlist flights;
    json_t *broken; /* as keys, the collections that have not caught up since a fault */

    size_t writes;     /* that the server has accepted, Events aside */
    size_t strays;     /* writes under way that nobody waits for */
    size_t stragglers; /* such writes that have landed */
    size_t forbidden;  /* writes and single reads that got a 403 */
    bool is_down;      /* the process has crashed: it hears nothing more, and must be freed */

    /*
     * With the server's storage, a write that changes nothing is counted apart, and no crash
     * follows it. The agent applies a manifest until it has stored the result, and would never get
     * so far.
     */
    const struct cor_storage *storage;
    size_t idle_writes;

    bool is_cut;
    int cut_status; /* what every request then gets; 0 for a broken connection */
};

void link_init(struct link *link, struct cor_loop *loop, struct cor_transport *server,
               struct faults *faults);

/*
 * Fails every request with `status`, or 0 for a broken connection, until the link is mended. Those
 * under way fail too, unless it is a 401 or 403: an open watch outlives its rights.
 */
void link_cut(struct link *link, int status);
void link_mend(struct link *link);

/* Whether the process has been told of every change. */
bool link_is_calm(const struct link *link);

/* Drops the strays. The process must have been freed. */
void link_release(struct link *link);

#endif
