/* The `autoscaling` group. */
#ifndef COR_API_AUTOSCALING_H
#define COR_API_AUTOSCALING_H

#include <coracle/object.h>

extern const struct cor_kind cor_kind_horizontal_pod_autoscaler;

#endif
