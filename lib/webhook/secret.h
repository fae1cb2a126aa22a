/*
 * The Secret of a self-managed certificate:
 *
 *     tls.crt, tls.key      the pair to serve
 *     next.crt, next.key    during a rotation, the pair to serve after it
 *     ca.crt                the authorities of both, and of earlier pairs until they expire
 *
 * Readers accept NULL.
 */
#ifndef COR_WEBHOOK_SECRET_H
#define COR_WEBHOOK_SECRET_H

#include "webhook/certs.h"

#include <coracle/object.h>

enum cor_slot {
    COR_SLOT_SERVED,
    COR_SLOT_NEXT,
};

/* A Secret of ours with nothing in it yet. */
json_t *cor_tls_secret_new(struct cor_key key);

/* Whether it has our label and can be changed. Any other is somebody else's to keep. */
bool cor_tls_secret_is_ours(const json_t *secret);

/* Owned PEM, "" if there is none. */
char *cor_tls_secret_certificate_new(const json_t *secret, enum cor_slot slot);
char *cor_tls_secret_key_new(const json_t *secret, enum cor_slot slot);
char *cor_tls_secret_authorities_new(const json_t *secret);

/*
 * These change the five entries above and nothing else, so the type stays what it is. Both drop
 * expired authorities. Storing the served pair calls off a rotation.
 */
void cor_tls_secret_store(json_t *secret, enum cor_slot slot, const struct cor_issued *issued,
                          int64_t now);
void cor_tls_secret_promote(json_t *secret, int64_t now);

#endif
