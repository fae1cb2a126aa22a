/* What happens to a rollout, drawn at random: the user's edits, and the targets' troubles. */
#ifndef SIM_ROLLOUTS_USER_H
#define SIM_ROLLOUTS_USER_H

#include "rollouts/record.h"
#include "rollouts/targets.h"

#include "fake/apiserver.h"

enum {
    MOST_VERSIONS = 8 /* so that a Deployable's history holds them all */
};

struct user {
    struct dice dice;
    const json_t *family;
    struct cor_fake_server *server;
    struct targets *targets;

    /* The user's own. */
    struct spec spec;
    struct version versions[MOST_VERSIONS];
    size_t version_count;
};

/* Each of these functions stores the spec that results. */

/* Creates the objects, with a good version and some policy. */
void user_begin(struct user *user);
void user_release(struct user *user);

/* Makes the first edit, at times while a target is offline. */
void user_start_rollout(struct user *user);

void user_act(struct user *user, const struct record *record);

/* Gives the approval that `record` waits for, if any. It must be about the present version. */
void user_approve(struct user *user, const struct record *record);

void user_retry(struct user *user);

/* Removes all that could hold a rollout up, but for a bad version and missing approvals. */
void user_clear_the_way(struct user *user);

/* Goes back to the last good version, or on to a new one that is good. */
void user_mend_version(struct user *user, const struct record *record);

#endif
