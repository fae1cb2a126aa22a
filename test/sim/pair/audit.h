/*
 * What must hold at every step of the agent and of the cluster's garbage collector:
 *
 * - An object of the cluster's own is neither changed nor deleted, unless a work adopts it.
 * - A confined agent writes nothing outside its namespace.
 * - An object is deleted only if some work owns it, and that work has dropped it and does not
 *   orphan it. Every other work that has owned it must have dropped or orphaned it too.
 * - What a restore of the hub takes out of a work counts as dropped only an hour later.
 *
 * The agent's view of the hub lags. So any version of a work can justify a step, back to the last
 * time that the agent is known to have caught up.
 */
#ifndef SIM_PAIR_AUDIT_H
#define SIM_PAIR_AUDIT_H

#include "pair/servers.h"

struct audit;

/* Borrows both. A failure goes to `verdict`, if that is empty. */
struct audit *audit_new(struct servers *servers, struct cor_buf *verdict);
void audit_free(struct audit *audit);

/* Call one of these after each change: by a process or a collector, by a user, or by a restore. */
void audit_check_step(struct audit *audit);
void audit_note_act(struct audit *audit);
void audit_note_restore(struct audit *audit);

/* In place of audit_check_step(), for a write in the cluster that the agent had given up. */
void audit_check_late_write(struct audit *audit);

/* From here on, no work justifies a deletion. */
void audit_note_unjoin(struct audit *audit);

/* Call it when the agent has nothing left to do. */
void audit_note_caught_up(struct audit *audit);

/* It rises with every change on either server, but for those of Events and the Lease. */
uint64_t audit_changes(const struct audit *audit);

/* Whether the cluster had `object` itself, and no work has taken it over. */
bool audit_is_foreign(const struct audit *audit, const json_t *object);

/* Whether such a write created it. Its work may have dropped it by then, and never prunes it. */
bool audit_came_late(const struct audit *audit, const json_t *object);

/* Whether a user, or any version of a work, has orphaned an object of that name. */
bool audit_was_orphaned(const struct audit *audit, const json_t *object);

#endif
