/* The flags of leader election. */
#ifndef COR_CLI_ELECTION_H
#define COR_CLI_ELECTION_H

#include "cli/flags.h"

#include "leaderelection/elector.h"

extern const struct cor_flag cor_flag_leader_elect;
extern const struct cor_flag cor_flag_lease_namespace;
extern const struct cor_flag cor_flag_lease_name;
extern const struct cor_flag cor_flag_lease_duration;
extern const struct cor_flag cor_flag_renew_deadline;
extern const struct cor_flag cor_flag_retry_period;

/* Fills in the periods and the Lease, whose namespace is NULL if none is given. */
bool cor_election_read(struct cor_election *election, const struct cor_args *args,
                       struct cor_error *err);

#endif
