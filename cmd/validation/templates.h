/* The workloads and pod templates inside objects, of which a CRD says nothing. */
#ifndef CMD_VALIDATION_TEMPLATES_H
#define CMD_VALIDATION_TEMPLATES_H

#include "meta/fault.h"

/* Reports each field in them that Kubernetes does not know. `object` may be a workload itself. */
void templates_report_unknown(const json_t *object, const struct fault_handler *handler);

#endif
