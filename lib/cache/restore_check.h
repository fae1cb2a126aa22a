/*
 * Finds out whether the server was restored from a backup while we could not reach it.
 *
 * A restored server has lost the end of its history. It would accept a watch from our later
 * resource version and report nothing of the loss, so the cache would stay wrong for good.
 *
 * While the server's version is still below ours, comparing the two shows the restore. But other
 * changes may have taken it past ours since. So we also look up the object of the newest change
 * that we know. A restore loses the newest changes first: if the server still has that one, it has
 * all the earlier ones too.
 */
#ifndef COR_CACHE_RESTORE_CHECK_H
#define COR_CACHE_RESTORE_CHECK_H

#include "cache/entry.h"

/* Zero it to initialise it. */
struct cor_restore_check {
    struct cor_entry *newest; /* the object of the newest change that we know; or NULL */
    bool is_deletion;         /* that change deleted it */

    /*
     * An object that we knew, and that the look-up did not find. Either it was deleted meanwhile,
     * and the watch will say so, or the backup was taken before it was created.
     */
    struct cor_entry *missing;
};

/* Forgets everything, as is right when a list begins. */
void cor_restore_check_release(struct cor_restore_check *check);

/* Call for each item of a list, each watch event, and each reply that the cache learns. */
void cor_restore_check_note(struct cor_restore_check *check, const struct cor_entry *entry,
                            bool is_deleted);

/*
 * Takes the result of looking `newest` up: the server's version, and the object or NULL. `cursor`
 * is the version that our watch has reached. Returns false if the server was restored. The caller
 * must also assume a restore if `missing` is still set when the watch has caught up.
 */
bool cor_restore_check_passes(struct cor_restore_check *check, const char *cursor,
                              const char *server_version, const struct cor_entry *found);

#endif
