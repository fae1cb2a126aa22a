/* Reading and setting conditions, and the messages that go into those of coracle/health.h. */
#ifndef CONTROLLERS_SHARED_CONDITIONS_H
#define CONTROLLERS_SHARED_CONDITIONS_H

#include "shared/health.h"

/* The condition of `type` in a status, such as cor_plan_status() or a manifest's; or NULL. */
const json_t *condition_in(const json_t *status, const char *type);

/* As cor_plan_set_condition(), but a condition without a message is removed. */
void condition_set_or_remove(struct cor_plan *plan, struct cor_condition condition);

/* Since when `object` has been waiting to be ready, by its stored conditions; else `now`. */
int64_t kstatus_waiting_since(const json_t *object, int64_t now);

/*
 * The health of many pools or clusters, in a message whose size does not grow with their number:
 *
 *     4 of 60 pools are failing: a (cannot pull image "pos:2"), b (...), c (...) and 1 more
 */

/* The first few of some names, and a count of all. Zero it to initialise it. */
struct shortlist {
    size_t limit; /* how many names it shows; 0 stands for 3 */
    size_t count;
    struct cor_buf text;
};

#define auto_shortlist __attribute__((cleanup(shortlist_release))) struct shortlist
void shortlist_release(struct shortlist *list);

/* `detail` goes in brackets after the name, unless it is NULL or "". */
void shortlist_add(struct shortlist *list, const char *name, const char *detail);

/* Adds "a, b (detail), c and 5 more". */
void shortlist_write(struct cor_buf *out, const struct shortlist *list);

/* Zero it to initialise it. */
struct tally {
    size_t total;
    struct shortlist in_state[HEALTH_STATE_COUNT];
    int64_t deadline; /* the nearest one, or 0 */
};

#define auto_tally __attribute__((cleanup(tally_release))) struct tally
void tally_release(struct tally *tally);
void tally_add(struct tally *tally, const char *name, const struct cor_health *health);

/* The worst state that any is in; healthy if there are none. */
enum cor_health_state tally_state(const struct tally *tally);

/* Adds a clause about those in `state`, if any, after "; " if need be. `noun` is such as "pool". */
void tally_write(struct cor_buf *out, const struct tally *tally, enum cor_health_state state,
                 const char *noun);

#endif
