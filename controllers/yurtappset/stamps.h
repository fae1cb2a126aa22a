/*
 * How a live workload is compared with a rendered one.
 *
 * The server and its webhooks alter what we send, so their specs never are. Each workload carries
 * two stamps instead, hashes of what was rendered for it: one of the pod template and one of the
 * rest, its settings. Pods restart only when the first changes.
 */
#ifndef CONTROLLERS_YURTAPPSET_STAMPS_H
#define CONTROLLERS_YURTAPPSET_STAMPS_H

#include <coracle/object.h>

#define YAS_TEMPLATE_STAMP "coracle.dev/template-hash"
#define YAS_SPEC_STAMP "coracle.dev/spec-hash"

/* Gives a workload that has just been rendered the stamps of its content. */
void yas_set_stamps(json_t *workload);

/* Whether it has a stamp. One that has none was written by another controller. */
bool yas_is_stamped(const json_t *workload);

/* Whether the user has overwritten the template stamp, which asks us to write the template again.
 */
bool yas_is_rewrite_asked(const json_t *workload);

/* `live`, with the stamps of `rendered` and no other change. */
json_t *yas_stamped_new(const json_t *live, const json_t *rendered);

/* What has changed in the rendering since `live` was written. All has, if it has no stamps. */
struct yas_changes {
    bool template;
    bool settings;
    bool settings_but_replicas; /* more than the number of replicas */
};

struct yas_changes yas_changes_since(const json_t *live, const json_t *rendered);

#endif
