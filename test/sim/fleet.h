/* The hub and the managed clusters of a story, with their agents and nodes, which take turns. */
#ifndef SIM_FLEET_H
#define SIM_FLEET_H

#include "faults.h"
#include "site.h"

struct fleet;

/* Has a site for each cluster of `family`, whether the hub knows it yet or not. Borrows all. */
struct fleet *fleet_new(const json_t *family, struct cor_loop *loop, struct cor_storage *hub,
                        struct faults *faults);
void fleet_free(struct fleet *fleet);

/* The hub, then the clusters, then NULL. */
struct site *fleet_site_at(struct fleet *fleet, size_t index);

/* The site of that name, or NULL. */
struct site *fleet_site(struct fleet *fleet, const char *name);

/* Call it when the hub has changed. Turns go on from then until there is nothing left to do. */
void fleet_wake(struct fleet *fleet);
bool fleet_is_busy(const struct fleet *fleet);

/* It rises with every change in a cluster. */
uint64_t fleet_version(const struct fleet *fleet);

/* Adds to an essence what each cluster holds, namespaces aside since those stay for good. */
void fleet_add_essence(struct fleet *fleet, json_t *essence);

#endif
