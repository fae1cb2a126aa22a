/*
 * What the controller may believe, which is all that has been true since it last caught up.
 *
 * Each kind has a watch of its own, so the controller can see any of those states of one object
 * together with any of another. The members that are not arrays are sets of targets.
 */
#ifndef SIM_ROLLOUTS_BELIEFS_H
#define SIM_ROLLOUTS_BELIEFS_H

#include "rollouts/record.h"
#include "rollouts/targets.h"

enum {
    MOST_BELIEFS = 32 /* policies or versions: more than a story has acts */
};

/* What is so at one moment. */
struct facts {
    const struct spec *spec;
    const struct truth *truth; /* of each target */
    const struct record *record;
    uint64_t now_ms;
};

/* Whether the user wants another version than the last good one. */
bool is_rolling_out(const struct facts *facts);

struct beliefs {
    uint64_t members;
    uint64_t absent;
    uint64_t unreachable;
    uint64_t turns;      /* that have been stored */
    uint64_t lost_slots; /* turns of targets that were absent or unreachable at the time */
    uint64_t kept_slots; /* that a target had before its turn */
    bool was_unpaused;
    bool had_policy;
    bool was_refused; /* the server has refused a request, as if for good */

    struct {
        uint64_t images; /* these three are sets of images */
        uint64_t healthy;
        uint64_t crashed;
        uint64_t unwell_ms;  /* since when it has not been healthy; or 0 */
        uint64_t written_ms; /* when it got its present image */
        bool went_back;      /* the user wanted the last good version at that time */
        int image;
    } of[TARGETS];

    struct policy policies[MOST_BELIEFS];
    size_t policy_count;
    struct version good[MOST_BELIEFS];
    size_t good_count;
};

void beliefs_add(struct beliefs *beliefs, const struct facts *facts);

/* Drops all but `facts`. */
void beliefs_reset(struct beliefs *beliefs, const struct facts *facts);

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define each_policy(each, beliefs)                                                                 \
    for (const struct policy *each = (beliefs)->policies;                                          \
         each < (beliefs)->policies + (beliefs)->policy_count; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether there may seem to be a policy, and no pause. */
bool may_run(const struct beliefs *beliefs);

bool may_be_last_good(const struct beliefs *beliefs, struct version version);
bool may_be_good_at(const struct beliefs *beliefs, int image, int target);

/* Whether its pods may seem to crash with that image, or to have missed the deadline. */
bool may_have_failed(const struct beliefs *beliefs, int image, int target, uint64_t now_ms);

/* The targets that may seem healthy with `version`. */
uint64_t seemingly_healthy(const struct beliefs *beliefs, struct version version);

/* The targets that may seem to run the same in `version` as in the last good one. */
uint64_t seemingly_unaffected(const struct beliefs *beliefs, struct version version);

#endif
