/* Keeps a PersistentVolumeClaimRuntime beside each claim, and validates workloads on admission. */
#ifndef CONTROLLERS_VOLUMES_VOLUMES_H
#define CONTROLLERS_VOLUMES_VOLUMES_H

#include <coracle/controller.h>

extern const struct cor_controller volumes_controller;

/* What volumes.c and webhook.c share. */
extern const struct cor_flag vol_flag_admission;
extern const struct cor_flag vol_flag_exclusive_drivers;
extern const struct cor_webhook vol_webhook;

#endif
