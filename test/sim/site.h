/* A place where applications run: the hub, or a managed cluster that Coracle never sees. */
#ifndef SIM_SITE_H
#define SIM_SITE_H

#include "fake/storage.h"

#include <coracle/timestamp.h>

#define HUB "hub"

/* Stories set this annotation on a cluster, to one of the troubles below in lower case. */
#define TROUBLE "test.coracle.dev/trouble"

/* A cluster with this annotation starts without namespaces. The others have every one. */
#define BARE "test.coracle.dev/bare"

enum trouble {
    NO_TROUBLE,
    OFFLINE,  /* its agent is cut off, and the hub marks it unavailable */
    SILENT,   /* its agent is cut off, and it still counts as available */
    REFUSING, /* it forbids every write of its agent but deletions */
    DOWN,     /* no pod runs */
    DISKLESS, /* no claim binds */
};

struct site {
    const char *name; /* of a cluster's namespace on the hub, or HUB */
    struct cor_storage *ledger;
    struct cor_storage *hub;
    struct cor_loop *loop;
    const json_t *cluster; /* as the family has it; NULL for the hub */
    enum trouble trouble;

    uint64_t removals;
    json_t *reported; /* as keys, the UIDs of Jobs whose end the agent has told the hub */
    json_t *objects;  /* as of `listed_version` */
    uint64_t listed_version;
};

/* Both borrow their arguments, and `site` must stay where it is. */
void site_init_hub(struct site *site, struct cor_storage *hub);
void site_init_cluster(struct site *site, struct cor_storage *hub, struct cor_loop *loop,
                       const json_t *cluster);
void site_release(struct site *site);

/* The time of day in a cluster. */
struct cor_timestamp site_now(const struct site *site);

/* The hub's object for a cluster, or NULL. */
const json_t *site_registration(const struct site *site);

/* Takes `trouble` from the cluster's annotation. */
void site_read_trouble(struct site *site);

/* A cluster's objects, or the hub's of the kinds that stories deploy. Valid until the next call. */
const json_t *site_objects(struct site *site);

/* What is stored under the kind and name of `object`, or NULL. */
const json_t *site_get(const struct site *site, const json_t *object);

/* The wrapper of that name for a cluster, of either kind, or NULL. */
const json_t *site_wrapper(const struct site *site, const char *name);

#endif
