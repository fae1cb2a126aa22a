/* Asks an API server whether it is up, and asks again until it is. */
#ifndef COR_CLUSTER_PROBER_H
#define COR_CLUSTER_PROBER_H

#include "client/client.h"

struct cor_prober;

/* `on_result` is called from the loop after each probe. Borrows `loop` and `client`. */
struct cor_prober *cor_prober_new(struct cor_loop *loop, struct cor_client *client,
                                  void (*on_result)(void *arg, bool is_up), void *arg);
void cor_prober_free(struct cor_prober *prober);

/* Does nothing if it is probing already. */
void cor_prober_start(struct cor_prober *prober);

/* If it is probing, it probes again at once. It cancels a probe in flight, which may be lost. */
void cor_prober_hasten(struct cor_prober *prober);

#endif
