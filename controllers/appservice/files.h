/* A service's config files. New content gets a new ConfigMap, so old pods keep the old. */
#ifndef CONTROLLERS_APPSERVICE_FILES_H
#define CONTROLLERS_APPSERVICE_FILES_H

#include "appservice/service.h"

/* The ConfigMap of the files, and the pod's volume for it. Both are NULL if there are none. */
json_t *asvc_files_new(const struct asvc *service);
json_t *asvc_files_volume_new(const struct asvc *service);

/* The names of the ConfigMaps that the workload's template or a live pod mounts, as a mapping. */
json_t *asvc_mounted_config_maps_new(const struct asvc *service);

#endif
