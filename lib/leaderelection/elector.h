/*
 * Leader election on a Lease, by rules that client-go's candidates share.
 *
 * No two machines' clocks are compared. A candidate takes the Lease once it has seen it unchanged
 * for the Lease's duration. The leader may write until the renew deadline, counted from when it
 * sent its last successful renewal. That is shorter than the duration and starts earlier, so the
 * leader has stopped before any candidate can start.
 */
#ifndef COR_LEADERELECTION_ELECTOR_H
#define COR_LEADERELECTION_ELECTOR_H

#include "client/client.h"

#include <coracle/object.h>

struct cor_election {
    struct cor_key lease;
    uint64_t duration_ms;
    uint64_t renew_deadline_ms;
    uint64_t retry_ms;

    /* They alternate. The time from `on_won` to `on_lost` is a term. */
    void (*on_won)(void *arg);
    void (*on_lost)(void *arg, const char *why);
    void *arg;

    bool stands_by_on_loss; /* it campaigns again; otherwise it does nothing after `on_lost` */
};

/* Whether its three periods leave the margins that safety needs. */
bool cor_election_check(const struct cor_election *election, struct cor_error *err);

struct cor_elector;

/*
 * Starts at the loop's next turn. From now on `client` sends a write only while we lead: see
 * cor_client_guard_writes(). Copies `election`, and borrows its strings, the loop and the client.
 */
struct cor_elector *cor_elector_new(struct cor_loop *loop, struct cor_client *client,
                                    const struct cor_election *election, struct cor_error *err);

/* Leaves the Lease to expire, as a crash would. The client must have no writes left. */
void cor_elector_free(struct cor_elector *elector);
COR_DEFINE_CLEANUP(cor_elector)

/* The Lease's name. */
const char *cor_elector_name(const struct cor_elector *elector);

/* Reads the clock, so it is right even just after the process was frozen. */
bool cor_elector_leads(const struct cor_elector *elector);

/* How many terms have ended in a loss. */
uint64_t cor_elector_losses(const struct cor_elector *elector);

/*
 * Leaves the election, and then calls `on_resigned` with the election's `arg`. No other callback
 * follows. The Lease is released if it is ours, unless one of our writes might still land.
 */
void cor_elector_resign(struct cor_elector *elector, void (*on_resigned)(void *arg));

#endif
