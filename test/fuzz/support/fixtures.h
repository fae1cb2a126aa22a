/* The controller cases and the example manifests, as material for seeds. Each gives a list. */
#ifndef FUZZ_SUPPORT_FIXTURES_H
#define FUZZ_SUPPORT_FIXTURES_H

#include <coracle/json.h>

/* The text of each YAML document. */
json_t *fixture_texts_new(void);

/* Every Kubernetes object, at any depth, in the files whose path holds `word`. */
json_t *fixture_objects_new(const char *word);

/* Every value of a member named `key`, at any depth. */
json_t *fixture_values_new(const char *key);

#endif
