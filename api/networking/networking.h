/* The `networking.k8s.io` group. */
#ifndef COR_API_NETWORKING_H
#define COR_API_NETWORKING_H

#include <coracle/object.h>

extern const struct cor_kind cor_kind_ingress;

#endif
