/* The statuses that Kubernetes' own controllers would write, for `render` and trials. */
#ifndef COR_FAKE_STATUSES_H
#define COR_FAKE_STATUSES_H

#include <coracle/json.h>

/*
 * That of `object` once it is healthy or, if `failure` is not NULL, once its pods have failed for
 * that cause. NULL for an object that is healthy without a status.
 */
json_t *cor_fake_status_new(const json_t *object, const char *failure);

/* `message` may be NULL. */
json_t *cor_fake_condition_new(const char *type, const char *status, const char *message);

#endif
