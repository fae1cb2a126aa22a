/* Keeps a PersistentVolumeClaimRuntime beside each claim, and judges workloads on admission. */
#ifndef COR_CONTROLLERS_VOLUMES_H
#define COR_CONTROLLERS_VOLUMES_H

#include <coracle/controller.h>

extern const struct cor_controller cor_controller_volumes;

#endif
