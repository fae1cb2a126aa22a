#include "faults.h"

enum {
    STRIDE = 8
};

const char *const fault_names[FAULT_COUNT] = {
    [FAULT_CRASH] = "crashes",
    [FAULT_LOST_REPLY] = "lost replies",
    [FAULT_LATE_WRITE] = "late writes",
    [FAULT_REFUSAL] = "refusals",
    [FAULT_CONFLICT] = "conflicts",
    [FAULT_SLOW_LIST] = "slow lists",
    [FAULT_DELAYED_WATCH] = "delayed watches",
    [FAULT_CUT_WATCH] = "cut watches",
    [FAULT_EXPIRED_WATCH] = "expired watches",
    [FAULT_LOST_CHILD] = "lost children",
    [FAULT_UNSERVED_KIND] = "unserved kinds",
    [FAULT_LATE_AGENT] = "late agents",
    [FAULT_OUTAGE] = "outages",
    [FAULT_REFUSED_MANIFEST] = "refused manifests",
    [FAULT_SLOW_WORKLOAD] = "slow workloads",
    [FAULT_CUT_LINK] = "cut links",
    [FAULT_RESTORE] = "restores",
    [FAULT_DRIFT] = "drifts",
    [FAULT_HUB_AWAY] = "drifts with the hub away",
    [FAULT_LOST_RECORD] = "lost records",
    [FAULT_UNJOIN] = "unjoins",
};

/* The shortest odds. Occasions differ: a list, a write, a batch of events, a turn, a round. */
static const unsigned shortest_odds[FAULT_COUNT] = {
    [FAULT_CRASH] = 6,         [FAULT_LOST_REPLY] = 3,       [FAULT_LATE_WRITE] = 4,
    [FAULT_REFUSAL] = 8,       [FAULT_CONFLICT] = 3,         [FAULT_SLOW_LIST] = 3,
    [FAULT_DELAYED_WATCH] = 1, [FAULT_CUT_WATCH] = 4,        [FAULT_EXPIRED_WATCH] = 4,
    [FAULT_LOST_CHILD] = 1,    [FAULT_UNSERVED_KIND] = 2,    [FAULT_LATE_AGENT] = 2,
    [FAULT_OUTAGE] = 12,       [FAULT_REFUSED_MANIFEST] = 2, [FAULT_SLOW_WORKLOAD] = 2,
    [FAULT_CUT_LINK] = 4,      [FAULT_RESTORE] = 5,          [FAULT_DRIFT] = 3,
    [FAULT_HUB_AWAY] = 2,      [FAULT_LOST_RECORD] = 2,      [FAULT_UNJOIN] = 1,
};

/* With every fault in every run, the common ones would hide the rare ones. */
static void choose_some(struct faults *faults, enum fault first, enum fault end)
{
    for (enum fault fault = first; fault < end; fault++) {
        if (dice_one_in(&faults->dice, 2))
            faults->odds[fault] =
                shortest_odds[fault] * (1 + (unsigned)dice_roll(&faults->dice, 3));
    }
}

struct faults faults_of(uint64_t seed)
{
    struct faults faults = {.dice = {seed}};
    unsigned variant = (unsigned)(seed % VARIANTS);
    if (variant <= STRIDE) {
        faults.crash_period = variant == 0 ? 1 : STRIDE;
        faults.writes = variant;
        return faults;
    }
    choose_some(&faults, FAULT_CRASH, FAULT_CUT_LINK);
    return faults;
}

struct faults agent_faults_of(uint64_t seed)
{
    struct faults faults = faults_of(seed);
    choose_some(&faults, FAULT_CUT_LINK, FAULT_COUNT);
    return faults;
}

struct faults rollout_faults_of(uint64_t seed)
{
    struct faults faults = faults_of(seed);
    faults.odds[FAULT_REFUSED_MANIFEST] = 0;
    return faults;
}

bool fault_strikes(struct faults *faults, enum fault fault)
{
    bool is_due = fault == FAULT_CRASH && faults->crash_period &&
                  ++faults->writes % faults->crash_period == 0;
    bool strikes = is_due || (faults->are_on && faults->odds[fault] &&
                              dice_one_in(&faults->dice, faults->odds[fault]));
    faults->struck[fault] += strikes;
    return strikes;
}
