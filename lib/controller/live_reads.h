/* The whole objects that one reconcile reads from the server, bypassing the cache. */
#ifndef COR_CONTROLLER_LIVE_READS_H
#define COR_CONTROLLER_LIVE_READS_H

#include "controller/source.h"

struct cor_live_read {
    struct cor_packer *packer; /* shared by the reads of one reconcile */
    const struct cor_source *source;
    char *api_version;
    char *ns;
    char *name;
    struct cor_entry *entry; /* or NULL, and then: */
    enum cor_code code;      /* COR_E_PENDING until the server has answered */
    char *message;           /* of any other failure */

    /* `entry` is parsed only while a view lends it, so a thousand reads take little memory. */
    json_t *object;
    size_t borrowers;

    bool wants_managers;
    json_t *managers; /* if so, the object's `metadata.managedFields`; or NULL */

    char id[];
};

/* Zero it to initialise it. */
struct cor_live_reads {
    struct cor_map by_id;
    struct cor_vec in_order;
    struct cor_packer packer;
    size_t fetched; /* how many of `in_order` the executor has seen */

    /* The reads of objects whose name a create wanted. The view shows them, cached or not. */
    struct cor_vec name_clashes;

    struct cor_external_state *external; /* the key's reads of the outside; borrowed */
};

void cor_live_reads_release(struct cor_live_reads *reads);

struct cor_live_read *cor_live_reads_get(const struct cor_live_reads *reads,
                                         const struct cor_source *source, const char *api_version,
                                         struct cor_key key);

/* The same, but adds a pending read if there is none. */
struct cor_live_read *cor_live_reads_make(struct cor_live_reads *reads,
                                          const struct cor_source *source, const char *api_version,
                                          struct cor_key key);

bool cor_live_reads_are_pending(const struct cor_live_reads *reads);

struct cor_key cor_live_read_key(const struct cor_live_read *read);

/* Only for a read with an entry. Its borrowers share one tree, which the last to return frees. */
const json_t *cor_live_read_borrow(struct cor_live_read *read);
void cor_live_read_return(struct cor_live_read *read);

/*
 * Sets what a read gives from now on: an object that was kept whole, that in a reply, or a failure.
 * The read must have no borrower.
 */
void cor_live_read_recall(struct cor_live_read *read, const struct cor_entry *whole);
void cor_live_read_succeed(struct cor_live_read *read, struct cor_span object);
void cor_live_read_fail(struct cor_live_read *read, enum cor_code code, const char *message);

#endif
