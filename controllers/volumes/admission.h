/* The verdict on a workload that is being created, changed or scaled. */
#ifndef CONTROLLERS_VOLUMES_ADMISSION_H
#define CONTROLLERS_VOLUMES_ADMISSION_H

#include <coracle/admission.h>

extern const struct cor_webhook vol_webhook;

#endif
