/* What the controllers did in a dry run, key by key. */
#ifndef COR_DRYRUN_JOURNAL_H
#define COR_DRYRUN_JOURNAL_H

#include "base/map.h"
#include "base/vec.h"
#include "controller/plan.h"
#include "controller/reconcile.h"
#include "fake/apiserver.h"

struct cor_planned_write {
    enum cor_verb verb;
    char *why;
    bool has_generated_name;
    json_t *before; /* NULL for a create */
    json_t *after;  /* for a create, the object as sent; NULL if it has gone */

    /* For COR_VERB_SEND, in place of those two: its "method", "url", "query" and any "body". */
    json_t *request;
    size_t last_reconcile; /* the journal's own: the number of the latest that planned it */
};

/* One controller's work on one key. */
struct cor_key_result {
    const struct cor_controller *controller;
    struct cor_key key;
    struct cor_vec writes; /* in order, but with all changes of status as one, at the end */

    /* Of the latest reconcile: see struct cor_reconcile_result. */
    json_t *failures;
    json_t *holds;
    bool is_inconclusive;

    /* The journal's own. */
    char *key_text;                   /* what `key` borrows */
    struct cor_planned_write *status; /* among the writes, or NULL */
    size_t reconciles;
    char id[];
};

struct cor_journal {
    struct cor_observer observer; /* for the manager */
    struct cor_fake_server *server;
    struct cor_map results; /* by id */
    size_t writes;
    size_t inconclusive; /* the keys whose latest reconcile was inconclusive */

    /* A key that has had more reconciles than any that settles would, or NULL. */
    const struct cor_key_result *unsettled;

    /*
     * Of the latest write that the server received. It responds in the same turn, so no other write
     * can arrive before the observer hears of this one.
     */
    json_t *stored;
    json_t *body;
};

/* Borrows `server`, on which the writes land, and takes over its cor_fake_server_on_write(). */
void cor_journal_init(struct cor_journal *journal, struct cor_fake_server *server);
void cor_journal_release(struct cor_journal *journal);

/* Adds the struct cor_key_result of each key to `found`, by namespace, kind and name. */
void cor_journal_list(const struct cor_journal *journal, struct cor_vec *found);

#endif
