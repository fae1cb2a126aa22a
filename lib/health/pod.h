/* What health.c reads of a pod, beyond what coracle/health.h offers. */
#ifndef COR_HEALTH_POD_H
#define COR_HEALTH_POD_H

#include <coracle/health.h>

/* Whether its phase is Succeeded or Failed. */
bool cor_pod_has_ended(const json_t *pod);

/* These take a container's status. The code is that of its last run; 0 if none has failed. */
int64_t cor_container_exit_code(const json_t *container);
const char *cor_container_wait_reason(const json_t *container); /* "" unless it waits */

#endif
