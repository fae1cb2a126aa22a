/* What a delete does to an object that has finalizers. */
#ifndef COR_FAKE_DELETION_H
#define COR_FAKE_DELETION_H

#include <coracle/object.h>

/* A copy of `stored` with a deletion time: `unix_seconds`, unless it has one already. */
json_t *cor_fake_deleting_new(const json_t *stored, int64_t unix_seconds);

#endif
