/* The part of health_of() that looks at workloads and their pods. */
#ifndef CONTROLLERS_SHARED_WORKLOAD_HEALTH_H
#define CONTROLLERS_SHARED_WORKLOAD_HEALTH_H

#include "shared/health.h"

#define HEALTH_UNOBSERVED "its controller has not seen the latest change yet"

/* Of a Deployment, a StatefulSet or a DaemonSet. */
struct health health_of_workload(const json_t *workload, struct health_evidence evidence);

/* Of the container that pod_failing_container() gives. */
struct health health_of_container(const json_t *container);

#endif
