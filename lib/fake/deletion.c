#include "fake/deletion.h"

#include <coracle/timestamp.h>

json_t *cor_fake_deleting_new(const json_t *stored, int64_t unix_seconds)
{
    json_t *object = cor_copy(stored);
    if (cor_is_deleting(object))
        return object;

    int64_t generation = cor_generation(object);
    cor_set_str(object, cor_timestamp(unix_seconds).text, "metadata", "deletionTimestamp");
    cor_set_int(object, 0, "metadata", "deletionGracePeriodSeconds");
    cor_set_int(object, generation + (generation < INT64_MAX), "metadata", "generation");
    return object;
}
