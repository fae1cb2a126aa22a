/* Where the two servers must end up, worked out from the works. A failure goes to `why`. */
#ifndef SIM_PAIR_OUTCOME_H
#define SIM_PAIR_OUTCOME_H

#include "pair/audit.h"

struct outcome {
    struct servers *servers;
    const struct audit *audit;
    struct cor_buf *why;
};

/*
 * Each manifest of `works` has its object, with the right owners. It need not if the cluster lacks
 * its kind or namespace, keeps the agent out, has an object of its own there, or has a conflict
 * with an unforced apply.
 */
bool is_delivered(const struct outcome *outcome, const json_t *works);

/* The hub is told the truth: in each work's status, in reports and answers, and by Deployables. */
bool is_reported(const struct outcome *outcome);

/* Of what works have brought to the cluster, only orphans and what is still wanted are left. */
bool is_tidy(const struct outcome *outcome);

/* Nor is there a report that no search matches, or an AppliedManifestWork without its work. */
bool are_records_tidy(const struct outcome *outcome);

#endif
