/* The CPU and memory that pods hold on their nodes, counted as the scheduler counts them. */
#ifndef COR_API_CORE_RESOURCES_H
#define COR_API_CORE_RESOURCES_H

#include "core/core.h"

#define COR_RESOURCE_FIELDS(holder)                                                                \
    holder ".resources.requests.cpu", holder ".resources.requests.memory",                         \
        holder ".resources.limits.cpu", holder ".resources.limits.memory"

/* What a watch must keep for the functions here. */
#define COR_POD_RESOURCE_FIELDS                                                                    \
    COR_RESOURCE_FIELDS("spec"), COR_RESOURCE_FIELDS("spec.containers"),                           \
        COR_RESOURCE_FIELDS("spec.initContainers"), "spec.initContainers.restartPolicy",           \
        "spec.overhead"

/* Never negative. Values are rounded up, and sums stop at INT64_MAX. */
struct cor_resources {
    int64_t cpu_request_millis;
    int64_t cpu_limit_millis;
    int64_t memory_request_bytes;
    int64_t memory_limit_bytes;
};

/* A quantity that is missing, malformed or negative counts as 0. */
struct cor_resources cor_pod_resources(const json_t *pod);

void cor_resources_add(struct cor_resources *total, struct cor_resources more);

#endif
