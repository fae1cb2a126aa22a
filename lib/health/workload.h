/* The health of a Deployment, a StatefulSet or a DaemonSet. */
#ifndef COR_HEALTH_WORKLOAD_H
#define COR_HEALTH_WORKLOAD_H

#include <coracle/health.h>

/* The cause for an object of any kind whose status describes an older generation. */
#define COR_NOT_OBSERVED "its controller has not seen the latest change yet"

/* As cor_health_of(), for a workload that exists and is not being deleted. */
struct cor_health cor_workload_health(const json_t *workload, struct cor_health_evidence evidence);

#endif
