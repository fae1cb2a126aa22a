/* The `policy` group. */
#ifndef COR_API_POLICY_H
#define COR_API_POLICY_H

#include <coracle/object.h>

extern const struct cor_kind cor_kind_pod_disruption_budget;

#endif
