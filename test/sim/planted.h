/* Bugs that can be put into the product, to show that the simulation finds them. */
#ifndef SIM_PLANTED_H
#define SIM_PLANTED_H

enum bug {
    NO_BUG,
    NO_WRITE_OVERLAY,       /* the replies to writes do not go into the cache */
    NO_DELETE_PRECONDITION, /* a delete takes whatever has the name */
    UNSYNCED_IS_EMPTY,      /* a kind that has not been listed counts as synced */
    MISSED_WAKE_UP,         /* an object that appears does not wake those that looked for it */
    FOREIGN_IS_OURS,        /* the agent takes the cluster's own objects for those of a work */
    NO_GRACE,               /* the agent does not wait an hour after a restore */
    FORGOTTEN_SLOTS,        /* a new version does not count targets that are still changing */
    UNBROKEN_SOAK,          /* a soak goes on while a target is unhealthy */
    FORGOTTEN_HALT,         /* a halt lasts only as long as its cause */
    ENDLESS_SOAK,           /* nothing wakes the controller at the end of a soak */
};

extern enum bug planted_bug;

#endif
