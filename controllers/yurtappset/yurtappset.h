/* Keeps one Deployment or StatefulSet in each pool of a YurtAppSet: see docs/yurtappset.md. */
#ifndef CONTROLLERS_YURTAPPSET_YURTAPPSET_H
#define CONTROLLERS_YURTAPPSET_YURTAPPSET_H

#include <coracle/controller.h>

extern const struct cor_controller yurtappset_controller;

/* All that it watches, the sets first. It ends in NULL. */
extern const struct cor_watch *const yas_watches[];

/*
 * A record for each set, by namespace and name. docs/yurtappset.md lists the keys. The view must
 * have been made with `yas_watches`.
 */
json_t *yas_records_new(const struct cor_view *view);

#endif
