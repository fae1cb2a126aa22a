/*
 * Finds the reads of fields that a controller has not declared, for `render` and trials.
 *
 * While a check is on, a view tracks each object that it lends: it notes the address of every
 * mapping and list in it that the watch keeps only in part. A read that starts at such an address
 * is compared with the watch's fields, so it is found whether or not the object has the field.
 * Copies and whole objects have other addresses, and are not checked.
 */
#ifndef COR_CONTROLLER_FIELD_CHECK_H
#define COR_CONTROLLER_FIELD_CHECK_H

#include "cache/fields.h"
#include "controller/source.h"

struct cor_field_check;

/* It is on for the calling thread until it is freed. A thread has one at a time. */
struct cor_field_check *cor_field_check_new(void);
void cor_field_check_free(struct cor_field_check *check);
COR_DEFINE_CLEANUP(cor_field_check)

/* A sorted list with one message for each controller, kind and field that has been found. */
json_t *cor_field_check_findings_new(const struct cor_field_check *check);

/* Every read of a field tests this, also in `run`. This TLS model spares it a function call. */
extern _Thread_local struct cor_field_check *cor_current_field_check
    __attribute__((tls_model("initial-exec")));

static inline bool cor_field_check_is_on(void)
{
    return cor_current_field_check != NULL;
}

/* A check must be on. */
void cor_field_check_read(const json_t *json, struct cor_path path);

/* The same for a flag or an environment variable. */
void cor_field_check_setting(const struct cor_controller *controller, const char *name);

/*
 * Says whether the reads from now on are those of cor_health_of(). A finding then names the macro
 * that declares them all, since the author never wrote the field. No check need be on.
 */
void cor_field_check_set_in_health(bool is_in_health);

struct cor_tracked_object;

/*
 * Has reads of `object` checked against the source's fields, or against `visited` unless that is
 * NULL: see cor_view_visit_owned(). It retains `object`, which must share no part with another, and
 * borrows the rest.
 */
struct cor_tracked_object *cor_tracked_object_new(const json_t *object, const char *controller,
                                                  const struct cor_source *source,
                                                  const struct cor_fields *visited);
void cor_tracked_object_free(struct cor_tracked_object *tracked);
COR_DEFINE_CLEANUP(cor_tracked_object)

#endif
