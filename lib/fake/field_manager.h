/*
 * Who manages which fields of an object, as `managedFields` records it, and server-side apply.
 *
 * There is no schema here. Lists merge by the keys of object/merge_keys.h, and any other list is
 * replaced whole, also in a custom resource. Nobody manages a status that is a subresource.
 */
#ifndef COR_FAKE_FIELD_MANAGER_H
#define COR_FAKE_FIELD_MANAGER_H

#include <coracle/object.h>

struct cor_field_write {
    const struct cor_kind *kind;
    const char *api_version;
    const char *manager;
    int64_t unix_seconds;
    const json_t *stored; /* NULL if the write creates the object */
};

/* For any write but an apply: notes in `object` that the manager has taken what it has changed. */
void cor_field_manager_record(const struct cor_field_write *write, json_t *object);

/* The causes for which applying `manifest` without force is refused, as a Status lists them. */
json_t *cor_field_manager_conflicts_new(const struct cor_field_write *write,
                                        const json_t *manifest);

/* The object after a forced apply. It lacks what the server sets, its name, and such a status. */
json_t *cor_field_manager_applied_new(const struct cor_field_write *write, const json_t *manifest);

#endif
