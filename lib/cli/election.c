#include "cli/election.h"

#include <coracle/names.h>

const struct cor_flag cor_flag_leader_elect = {
    .name = "--leader-elect",
    .help = "Write only while holding a Lease, so that several copies can run",
};

const struct cor_flag cor_flag_lease_namespace = {
    .name = "--leader-election-namespace",
    .value_name = "NAME",
    .help = "The Lease's namespace (default: the pod's, or the context's)",
};

const struct cor_flag cor_flag_lease_name = {
    .name = "--leader-election-id",
    .value_name = "NAME",
    .fallback = "{program}",
    .help = "The Lease's name, of which each shard needs its own",
};

const struct cor_flag cor_flag_lease_duration = {
    .name = "--leader-elect-lease-duration",
    .value_name = "DURATION",
    .fallback = "15s",
    .help = "How long others wait for a silent leader",
};

const struct cor_flag cor_flag_renew_deadline = {
    .name = "--leader-elect-renew-deadline",
    .value_name = "DURATION",
    .fallback = "10s",
    .help = "How long a leader goes on without renewing the Lease",
};

const struct cor_flag cor_flag_retry_period = {
    .name = "--leader-elect-retry-period",
    .value_name = "DURATION",
    .fallback = "2s",
    .help = "How often the Lease is renewed or looked at",
};

bool cor_election_read(struct cor_election *election, const struct cor_args *args,
                       struct cor_error *err)
{
    struct cor_key lease = {cor_args_value(args, &cor_flag_lease_namespace),
                            cor_args_value(args, &cor_flag_lease_name)};
    if (lease.ns && !cor_is_dns_label(lease.ns))
        return cor_fail_value(err, &cor_flag_lease_namespace, lease.ns, "a namespace");
    if (!cor_is_dns_subdomain(lease.name))
        return cor_fail_value(err, &cor_flag_lease_name, lease.name, "a name for a Lease");

    election->lease = lease;
    return cor_args_duration(args, &cor_flag_lease_duration, &election->duration_ms, err) &&
           cor_args_duration(args, &cor_flag_renew_deadline, &election->renew_deadline_ms, err) &&
           cor_args_duration(args, &cor_flag_retry_period, &election->retry_ms, err) &&
           cor_election_check(election, err);
}
