/* The Lease that leaders hold, written as client-go writes it. */
#ifndef COR_LEADERELECTION_LEASE_H
#define COR_LEADERELECTION_LEASE_H

#include "base/loop.h"

#include <coracle/object.h>

/* A name for a new holder: "<host name>_<random UUID>". Owned. */
char *cor_lease_identity_new(struct cor_loop *loop);

/* "" if nobody holds it. */
const char *cor_lease_holder(const json_t *lease);
uint64_t cor_lease_duration_ms(const json_t *lease);

/* One that has never been stored or held. */
json_t *cor_lease_new(struct cor_key key);

/* Takes it over, or renews it if `identity` holds it. */
void cor_lease_claim(json_t *lease, const char *identity, uint64_t duration_ms, int64_t unix_ns);

/* Leaves it for anybody to take at once. */
void cor_lease_vacate(json_t *lease, int64_t unix_ns);

#endif
