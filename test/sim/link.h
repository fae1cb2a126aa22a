/* The network between one process and the server: slow, and as broken as `faults` say. */
#ifndef SIM_LINK_H
#define SIM_LINK_H

#include "faults.h"

#include "base/dlist.h"
#include "base/loop.h"
#include "client/transport.h"

struct link {
    struct cor_transport transport;
    struct cor_loop *loop;
    struct cor_transport *server;
    struct faults *faults;
    struct cor_dlist flights;
    json_t *broken; /* as keys, the collections that have not been watched again since a fault */

    size_t writes;     /* that the server has accepted, Events aside */
    size_t strays;     /* writes under way that nobody waits for */
    size_t stragglers; /* such writes that have landed */
    bool is_down;      /* the process has crashed: it hears nothing more, and must be freed */
};

void link_init(struct link *link, struct cor_loop *loop, struct cor_transport *server,
               struct faults *faults);

/* Whether the process has been told of every change. */
bool link_is_calm(const struct link *link);

/* Drops the strays. The process must have been freed. */
void link_release(struct link *link);

#endif
