/* What the controllers did in a dry run, key by key. */
#ifndef COR_DRYRUN_JOURNAL_H
#define COR_DRYRUN_JOURNAL_H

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

struct cor_journal;

/* Borrows `server`, on which the writes land, and takes over its cor_fake_server_on_write(). */
struct cor_journal *cor_journal_new(struct cor_fake_server *server);
void cor_journal_free(struct cor_journal *journal);

struct cor_observer *cor_journal_observer(struct cor_journal *journal);

size_t cor_journal_writes(const struct cor_journal *journal);

/* A key that has had more reconciles than any that settles would, or NULL. */
const struct cor_key_result *cor_journal_unsettled(const struct cor_journal *journal);

/* Whether any key's latest reconcile was inconclusive. */
bool cor_journal_is_inconclusive(const struct cor_journal *journal);

/* Adds the struct cor_key_result of each key to `found`, by namespace, kind and name. */
void cor_journal_list(const struct cor_journal *journal, struct cor_vec *found);

#endif
