/* What a ManifestWork asks for, read without the agent's code. Each `work` may be NULL. */
#ifndef SIM_PAIR_WORKS_H
#define SIM_PAIR_WORKS_H

#include <coracle/object.h>

/* Whether it asks about objects, or tells of one, rather than delivering any. */
bool work_is_for_discovery(const json_t *work);

/* The manifests that it delivers. It has none while it is being deleted. */
const json_t *work_manifests(const json_t *work);

bool work_lists(const json_t *work, const json_t *object);
bool work_orphans(const json_t *work, const json_t *object);
bool work_adopts(const json_t *work, const json_t *object);

/* The `type` of its update strategy for the object. */
const char *work_strategy(const json_t *work, const json_t *object);

/* The names of the works whose AppliedManifestWorks own `object`, as keys. */
json_t *owning_works_new(const json_t *object);

/* "<Kind> <namespace>/<name>". */
char *object_id_new(const json_t *object);

#endif
