/* The pods and Events that say why a pool's workload is not healthy. */
#ifndef CONTROLLERS_YURTAPPSET_EVIDENCE_H
#define CONTROLLERS_YURTAPPSET_EVIDENCE_H

#include "shared/health.h"

/* Only pods that are not ready are kept, so a healthy fleet's pods take no memory. */
extern const struct cor_watch yas_unready_pods;
extern const struct cor_watch yas_stateful_set_events;

/* The health of one of the workloads of the set `object`. */
struct health yas_workload_health(const struct cor_view *view, const json_t *object,
                                  const json_t *workload);

#endif
