/* Keeps one Deployment or StatefulSet in each pool of a YurtAppSet: see docs/yurtappset.md. */
#ifndef COR_CONTROLLERS_YURTAPPSET_H
#define COR_CONTROLLERS_YURTAPPSET_H

#include <coracle/controller.h>

extern const struct cor_controller cor_controller_yurtappset;

#endif
