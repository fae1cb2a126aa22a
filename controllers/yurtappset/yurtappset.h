/* Keeps one Deployment or StatefulSet in each pool of a YurtAppSet: see docs/yurtappset.md. */
#ifndef CONTROLLERS_YURTAPPSET_YURTAPPSET_H
#define CONTROLLERS_YURTAPPSET_YURTAPPSET_H

#include <coracle/controller.h>

extern const struct cor_controller yurtappset_controller;

/* All that it watches, the sets first. It ends in NULL. */
extern const struct cor_watch *const yas_watches[];

#endif
