/* One look at a cluster, for a command that prints what it sees and ends. It never writes. */
#ifndef COR_CONTROLLER_SNAPSHOT_H
#define COR_CONTROLLER_SNAPSHOT_H

#include "client/client.h"

#include <coracle/controller.h>

struct cor_snapshot;

struct cor_snapshot_options {
    const struct cor_watch *const *watches; /* ends in NULL */
    const char *const *namespaces;          /* likewise; NULL for all */
    bool keeps_watching;                    /* for cor_snapshot_renew() */
};

/*
 * Runs `loop` until every kind has been listed. The first failure ends it, unless that is an
 * optional kind being unserved or forbidden. Borrows all that it is given.
 */
struct cor_snapshot *cor_snapshot_new(struct cor_loop *loop, struct cor_client *client,
                                      const struct cor_snapshot_options *options,
                                      struct cor_error *err);
void cor_snapshot_free(struct cor_snapshot *snapshot);
COR_DEFINE_CLEANUP(cor_snapshot)

/* What it saw. Valid until the snapshot is freed, provided that the loop does not run again. */
const struct cor_view *cor_snapshot_view(const struct cor_snapshot *snapshot);

/*
 * Runs the loop until something may have changed, or for `timeout_ms` at most, and takes a new
 * view. If that view may be behind the server, it fails: with COR_E_FORBIDDEN or COR_E_NOT_FOUND
 * for a kind that can no longer be watched, and otherwise with COR_E_UNAVAILABLE. It may be called
 * again after a failure, since the watches resume by themselves.
 */
bool cor_snapshot_renew(struct cor_snapshot *snapshot, uint64_t timeout_ms, struct cor_error *err);

#endif
