/* Accepts the connections of a listening socket, on the loop. */
#ifndef COR_SERVER_ACCEPTOR_H
#define COR_SERVER_ACCEPTOR_H

#include "base/loop.h"

struct cor_acceptor;

/* Takes `listener`. `on_accept` takes each new socket, which does not block. */
struct cor_acceptor *cor_acceptor_new(struct cor_loop *loop, int listener,
                                      void (*on_accept)(void *arg, int socket), void *arg);

/* Not from inside `on_accept`. */
void cor_acceptor_free(struct cor_acceptor *acceptor);

#endif
