/* Sets as they are seen between two reconciles: by a scrape, and by `get` and `describe`. */
#ifndef CONTROLLERS_YURTAPPSET_OBSERVE_H
#define CONTROLLERS_YURTAPPSET_OBSERVE_H

#include <coracle/meter.h>

extern const struct cor_meter yas_meter;

/*
 * A record for each set, by namespace and name. docs/yurtappset.md lists the keys. The view must
 * have been made with `yas_watches`.
 */
json_t *yas_records_new(const struct cor_view *view);

#endif
