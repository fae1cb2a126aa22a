/*
 * The rules of a staged rollout, as a pure function of the policy, the targets and the time.
 *
 * A target is any place that runs one version of something. In each reconcile, a controller:
 *
 *   1. asks rollout_action_for() what to do with each target, and plans that;
 *   2. gives all the targets to rollout_advance(), and stores the state that comes out.
 *
 * A target may change when it is its *turn*. From then until it is healthy or has failed, it takes
 * one of the *slots* that `maxConcurrent` allows. Step 1 goes by the stored state alone, so a turn
 * is on record before it is used, and no crash or lagging cache can give a slot twice.
 *
 * The state is a JSON mapping, which docs/reference/stored-formats.md describes.
 */
#ifndef CONTROLLERS_SHARED_ROLLOUT_ENGINE_H
#define CONTROLLERS_SHARED_ROLLOUT_ENGINE_H

#include "coracle/rollout_policy.h"
#include "shared/health.h"

/* The member of the state that has an entry for each target that is changing or has failed. */
#define ROLLOUT_TARGETS "targets"

/* What a target runs. */
enum rollout_standing {
    ROLLOUT_OUTDATED,   /* another version, or nothing */
    ROLLOUT_UPDATED,    /* the wanted version */
    ROLLOUT_UNAFFECTED, /* the wanted version, which for this target is also the last good one */
};

struct rollout_target {
    const char *key;  /* unique */
    const char *name; /* this and the labels are what stages select by */
    const json_t *labels;
    enum rollout_standing standing;
    struct cor_health health; /* of what it runs now; unknown if it is unreachable */
    bool refuses;             /* it cannot be given the wanted version, and `health` says why */

    size_t stage; /* set by rollout_advance() */
};

struct rollout_input {
    const struct rollout_policy *policy; /* NULL holds the rollout */
    const char *version;                 /* names the wanted one; NULL if that is the last good */
    bool can_roll_back;                  /* the last good version is known */
    bool is_paused;
    const char *approved; /* the values of these two annotations, or NULL */
    const char *retry;
    const json_t *state; /* as it is stored, or NULL */
    int64_t now;
};

enum rollout_mode {
    ROLLOUT_NEW_VERSION, /* the wanted version has yet to pass the stages */
    ROLLOUT_GOING_BACK,  /* the user has put the last good version back before it did */
    ROLLOUT_CATCHING_UP, /* no rollout is under way, but some targets may have missed the last */
};

enum rollout_mode rollout_mode_of(const struct rollout_input *in);

enum rollout_action {
    ROLLOUT_UPDATE, /* give it the wanted version */
    ROLLOUT_KEEP,   /* leave it its version; if it has none, give it the last good one */
    ROLLOUT_REVERT, /* give it the last good version */
};

enum rollout_action rollout_action_for(const struct rollout_input *in, const char *key,
                                       enum rollout_standing standing);

enum rollout_phase {
    ROLLOUT_COMPLETE, /* the wanted version is good: the controller must record it as the last */
    ROLLOUT_PROGRESSING,
    ROLLOUT_SOAKING,
    ROLLOUT_AWAITING_APPROVAL,
    ROLLOUT_WAITING, /* the stage has no target that is reachable and has not failed */
    ROLLOUT_IS_PAUSED,
    ROLLOUT_HELD, /* there is no policy, or the stage selects nothing */
    ROLLOUT_HALTED,
    ROLLOUT_ROLLED_BACK,
    ROLLOUT_PHASE_COUNT,
};

/* Numbers of targets. All but `total` leave out those that the rollout does not affect. */
struct rollout_counts {
    size_t total;
    size_t affected;
    size_t outdated; /* these five together are the affected ones */
    size_t starting; /* updated, and not yet healthy */
    size_t healthy;
    size_t failed;
    size_t unreachable;

    size_t slots;           /* in use, by targets that are changing */
    size_t inherited_slots; /* those whose targets still change to an earlier rollout's version */
};

/* Zero it to initialise it. */
struct rollout_output {
    json_t *state; /* to store */
    enum rollout_phase phase;
    size_t stage;                  /* the first that has not passed; else the number of stages */
    struct rollout_counts *stages; /* one for each of the policy's */
    struct rollout_counts all;
    int64_t soak_ends;
    int64_t wake_at; /* when the answer changes even if nothing else does; or 0 */
};

void rollout_output_release(struct rollout_output *out);

/* Turns are given by stage, and within a stage in the order of `targets`. */
void rollout_advance(const struct rollout_input *in, struct rollout_target *targets, size_t len,
                     struct rollout_output *out);

/* Whether it is the target's turn in `state`, and it has yet to be seen with the wanted version. */
bool rollout_has_turn(const json_t *state, const char *key);

/* Whether `retry`, the annotation's value or NULL, asks for a retry that `state` has not seen. */
bool rollout_is_new_retry(const json_t *state, const char *retry);

/*
 * Whether the rollout affects none of the stage's targets. If a later edit affects one, the stage
 * counts again.
 */
bool rollout_skips(const struct rollout_stage *stage, const struct rollout_counts *counts);

/* How many targets of a stage may change at once. SIZE_MAX for any number. */
size_t rollout_limit(const struct rollout_input *in, const struct rollout_output *out,
                     size_t stage);

/* What ROLLOUT_APPROVED must hold for that stage of this version. */
char *rollout_approval_new(const struct rollout_input *in, size_t stage);

#endif
