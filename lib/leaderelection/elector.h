/*
 * Leader election on a Lease, by rules that client-go's candidates share.
 *
 * No two machines' clocks are compared. A candidate takes the Lease once it has seen it unchanged
 * for the Lease's duration. The leader writes only within the shorter renew deadline of sending a
 * renewal that succeeded, so it has stopped before anybody else can start.
 */
#ifndef COR_LEADERELECTION_ELECTOR_H
#define COR_LEADERELECTION_ELECTOR_H

#include "base/loop.h"
#include "client/client.h"

#include <coracle/object.h>

struct cor_election {
    struct cor_key lease;
    uint64_t duration_ms;
    uint64_t renew_deadline_ms;
    uint64_t retry_ms;

    /* Each is called at most once. After `on_lost` the elector does nothing more. */
    void (*on_won)(void *arg);
    void (*on_lost)(void *arg, const char *why);
    void *arg;
};

/* Whether its three periods leave the margins that safety needs. */
bool cor_election_check(const struct cor_election *election, struct cor_error *err);

struct cor_elector;

/*
 * Starts at the loop's next turn. From now on `client` sends a write only while we lead. Copies
 * `election`, and borrows its strings, the loop and the client.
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

/*
 * Leaves the election, and then calls `on_resigned` with the election's `arg`, and nothing else.
 * The Lease is vacated if it is ours, unless one of our writes might still land.
 */
void cor_elector_resign(struct cor_elector *elector, void (*on_resigned)(void *arg));

/* A name for a new holder: "<host name>_<random UUID>". Owned. */
char *cor_lease_identity_new(struct cor_loop *loop);

/* "" if nobody holds it. */
const char *cor_lease_holder(const json_t *lease);
uint64_t cor_lease_duration_ms(const json_t *lease);

/* One that has never been stored or held. */
json_t *cor_lease_new(struct cor_key key);

/* Takes it over, or renews it if `identity` holds it. */
void cor_lease_claim(json_t *lease, const char *identity, uint64_t duration_ms, int64_t unix_ns);

/* Leaves it for anybody to take at once. */
void cor_lease_vacate(json_t *lease, int64_t unix_ns);

#endif
