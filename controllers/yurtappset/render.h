/*
 * The workload that a pool should have, and how a live one gets there.
 *
 * The server and its webhooks alter what we send, so a live spec is never compared with a rendered
 * one. Each workload carries two stamps instead, hashes of what was rendered for it: one of the pod
 * template and one of the rest. Pods restart only when the first changes.
 */
#ifndef YAS_RENDER_H
#define YAS_RENDER_H

#include "yurtappset/set.h"

#define YAS_TEMPLATE_STAMP "coracle.dev/template-hash"
#define YAS_SPEC_STAMP "coracle.dev/spec-hash"

/* Marks a workload and its pods as those of `pool` at `revision`, which may be NULL for none. */
void yas_label(json_t *workload, const char *pool, const char *revision);

/* The workload for a wanted pool, ready to create. NULL with COR_E_INVALID if there can be none. */
json_t *yas_render_new(const struct yas_set *set, const char *pool, const char *revision,
                       struct cor_error *err);

/* `live`, with those parts of `rendered` that it lacks. It equals `live` if there are none. */
json_t *yas_updated_new(const struct yas_set *set, const json_t *live, const json_t *rendered);

/* Whether that takes more of `live` than its metadata and its replicas. */
bool yas_update_rewrites_spec(const json_t *live, const json_t *rendered);

/* Whether it has a stamp. One that has none was written by another controller. */
bool yas_is_stamped(const json_t *workload);

/* `live`, with the stamps of `rendered` and no other change. */
json_t *yas_stamped_new(const json_t *live, const json_t *rendered);

/* Which part of `live` is out of date, in words for users. */
const char *yas_why_update(const json_t *live, const json_t *rendered);

#endif
