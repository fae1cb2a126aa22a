/* What a pod spec says about the node that its pods will be on. */
#ifndef CONTROLLERS_SHARED_CLAIMS_PLACEMENT_H
#define CONTROLLERS_SHARED_CLAIMS_PLACEMENT_H

#include <coracle/json.h>

#define VOL_HOSTNAME_LABEL "kubernetes.io/hostname"
#define VOL_REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"

/* What a watch must keep of the pod spec at `spec`. */
#define VOL_PLACEMENT_FIELDS(spec)                                                                 \
    spec ".nodeName", spec ".nodeSelector[" VOL_HOSTNAME_LABEL "]",                                \
        spec ".affinity.nodeAffinity." VOL_REQUIRED,                                               \
        spec ".affinity.podAffinity." VOL_REQUIRED ".topologyKey"

struct vol_placement {
    const char *pin;  /* the one node that they are pinned to, or NULL; borrowed from the spec */
    bool is_by_label; /* `pin` is a hostname label, which need not equal the node's name */
    bool follows;     /* they must join other pods on their node */
};

struct vol_placement vol_placement_of(const json_t *spec);

/* What holds for the pods of both. */
struct vol_placement vol_placement_in_common(struct vol_placement a, struct vol_placement b);

/* Whether they are certain to be on different nodes. */
bool vol_placements_are_apart(struct vol_placement a, struct vol_placement b);

#endif
