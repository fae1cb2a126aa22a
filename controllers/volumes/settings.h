/* The flags of the volumes controller. */
#ifndef CONTROLLERS_VOLUMES_SETTINGS_H
#define CONTROLLERS_VOLUMES_SETTINGS_H

#include <coracle/controller.h>

extern const struct cor_flag vol_flag_admission;
extern const struct cor_flag vol_flag_exclusive_drivers;
extern const struct cor_flag vol_flag_usage;

/* As vol_sharing_of() takes them. */
const char *vol_exclusive_drivers(const struct cor_view *view);

#endif
