/*
 * Jobs, which run once in each place for each template. The hdpl's annotation `finished-jobs`
 * remembers the runs, since a Job and its wrapper may go while the hdpl stays.
 */
#ifndef CONTROLLERS_DEPLOYABLE_JOBS_H
#define CONTROLLERS_DEPLOYABLE_JOBS_H

#include "deployable/pass.h"

/* The runs that `hdpl` remembers, for dpl_pass.finished. */
json_t *dpl_finished_jobs_new(const json_t *hdpl);

/* Adds the Jobs that have finished since. Returns whether it plans anything. */
bool dpl_plan_job_records(const struct dpl_pass *pass);

/* Fails for a Job on the hub that cannot be read. Deleting that could lose the record of a run. */
bool dpl_check_job_seen(const struct dpl_pass *pass, const json_t *child, struct cor_error *err);

/*
 * Deals with a main object that is a Job in the hub's namespace or cluster `ns`, if it has finished
 * or must be replaced. `hash` is that of the template. False if it is to be written as usual.
 */
bool dpl_plan_job(struct dpl_pass *pass, struct dpl_placed *placed, const char *ns,
                  const char *hash);

/* Removes the TTL if `object` is a Job, which could otherwise go before we see that it has run. */
void dpl_withhold_ttl(json_t *object);

/* Keeps on a `work` for a Job the hash of the template that the cluster's Job was made from. */
void dpl_note_job_template(json_t *work);

#endif
