/* The workload that a pool should have. */
#ifndef CONTROLLERS_YURTAPPSET_RENDER_H
#define CONTROLLERS_YURTAPPSET_RENDER_H

#include "yurtappset/set.h"

/* Marks a workload and its pods as those of `pool` at `revision`, which may be NULL for none. */
void yas_label(json_t *workload, const char *pool, const char *revision);

/* The workload for a wanted pool, without a name. NULL with COR_E_INVALID if there can be none. */
json_t *yas_render_new(const struct yas_set *set, const char *pool, const char *revision,
                       struct cor_error *err);

#endif
