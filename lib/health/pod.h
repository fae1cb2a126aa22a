/* What the health of a workload or a Job needs of a pod, beyond what coracle/health.h offers. */
#ifndef COR_HEALTH_POD_H
#define COR_HEALTH_POD_H

#include <coracle/health.h>

/* Whether its phase is Succeeded or Failed. */
bool cor_pod_has_ended(const json_t *pod);

/* Of a pod that is not ready, however long that has lasted. A starting pod has no cause. */
struct cor_health cor_unready_pod_health(const json_t *pod);

/* Of a container from cor_pod_failing_container(). */
struct cor_health cor_container_health(const json_t *container);

/* The exit code in a container's status, of its last run that failed; or 0. */
int64_t cor_container_exit_code(const json_t *container);

#endif
