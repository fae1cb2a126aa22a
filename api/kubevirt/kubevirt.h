/* The `kubevirt.io` group. */
#ifndef COR_API_KUBEVIRT_H
#define COR_API_KUBEVIRT_H

#include <coracle/object.h>

extern const struct cor_kind cor_kind_virtual_machine;

#endif
