/*
 * Going back to a pod template without restarting the pods that still run it.
 *
 * Kubernetes keeps a pod only if the template is exactly the one that made it. Two things in a
 * template do not come from the set: the label with the revision at which it was written, and the
 * annotation of `kubectl rollout restart`. So when a workload's template is replaced, both are
 * noted on the workload, and they are put back if that template returns.
 */
#ifndef CONTROLLERS_YURTAPPSET_GOING_BACK_H
#define CONTROLLERS_YURTAPPSET_GOING_BACK_H

#include <coracle/object.h>

/* JSON: {"<the start of a template stamp>": {"revision": "<name>", "restartedAt": "<time>"}} */
#define YAS_EARLIER_TEMPLATES "coracle.dev/earlier-templates"

/* Gives `updated`, which is a copy of `live`, the pod template of `rendered`. */
void yas_replace_template(json_t *updated, const json_t *live, const json_t *rendered);

/* Notes on `updated` how to go back to the pod template of `live`, whose stamp it is losing. */
void yas_remember_template(json_t *updated, const json_t *live);

#endif
