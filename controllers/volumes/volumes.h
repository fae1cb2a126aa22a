/* Keeps a PersistentVolumeClaimRuntime beside each claim, and validates workloads on admission. */
#ifndef CONTROLLERS_VOLUMES_VOLUMES_H
#define CONTROLLERS_VOLUMES_VOLUMES_H

#include <coracle/controller.h>

extern const struct cor_controller volumes_controller;

#endif
