/* Which faults one run has, and how often each has struck. */
#ifndef SIM_FAULTS_H
#define SIM_FAULTS_H

#include "dice.h"

enum fault {
    FAULT_CRASH,      /* after a write has landed, and before its reply is read */
    FAULT_LOST_REPLY, /* a broken connection or a 500, after the write has landed */
    FAULT_LATE_WRITE, /* it lands after its sender has given up or died */
    FAULT_REFUSAL,    /* 403, 429 or 503, of any request */
    FAULT_CONFLICT,   /* a rival writes first */
    FAULT_SLOW_LIST,
    FAULT_DELAYED_WATCH,
    FAULT_CUT_WATCH,        /* in the middle of a line, or silently */
    FAULT_EXPIRED_WATCH,    /* so a list skips the events that were under way */
    FAULT_LOST_CHILD,       /* somebody deletes it */
    FAULT_UNSERVED_KIND,    /* its CRD stops serving it for a while */
    FAULT_LATE_AGENT,       /* it puts off one step, or the hub is slow to see it come or go */
    FAULT_OUTAGE,           /* a cluster is offline for a moment */
    FAULT_REFUSED_MANIFEST, /* by a cluster, once */
    FAULT_SLOW_WORKLOAD,    /* a Deployment, a Job or a claim puts off one step */

    /* Only the agent's runs have these. */
    FAULT_CUT_LINK, /* one of the processes cannot reach a server, or is refused, for a while */
    FAULT_RESTORE,  /* the hub goes back to a backup */
    FAULT_DRIFT,    /* somebody edits or deletes an object of a work in the cluster */
    FAULT_HUB_AWAY, /* that happens while the agent is cut off from the hub, at times for hours */
    FAULT_LOST_RECORD, /* somebody deletes an AppliedManifestWork, or the copy of a work */
    FAULT_UNJOIN,      /* in the end, the hub lets go of the cluster */
    FAULT_COUNT,
};

extern const char *const fault_names[FAULT_COUNT];

/* Zeroed, it is an undisturbed run. */
struct faults {
    struct dice dice;
    bool are_on;                /* each round ends without any */
    unsigned odds[FAULT_COUNT]; /* one chance in so many; 0 for never */
    unsigned crash_period;      /* if not 0, it also crashes after every so many writes... */
    unsigned writes;            /* ...counting from here */
    uint64_t struck[FAULT_COUNT];
};

enum {
    VARIANTS = 50 /* of faults, for each story */
};

/*
 * The first variant crashes after every write. The next ones crash at a stride, so that between
 * them each write is the last of a process that had a history. The rest mix faults at random.
 */
struct faults faults_of(uint64_t seed);

/* The same, with some of the faults that only the agent's runs have. */
struct faults agent_faults_of(uint64_t seed);

/* As faults_of(), but no cluster refuses a manifest: that would rightly fail any version. */
struct faults rollout_faults_of(uint64_t seed);

/* Throws the dice for one occasion. */
bool fault_strikes(struct faults *faults, enum fault fault);

#endif
