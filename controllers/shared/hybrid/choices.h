/* Telling what a user chose for a live object from what its cluster assigned in the same fields. */
#ifndef CONTROLLERS_SHARED_HYBRID_CHOICES_H
#define CONTROLLERS_SHARED_HYBRID_CHOICES_H

#include <coracle/object.h>

/*
 * The template for an object that a Deployable takes over. It is hyb_captured_new(), but keeps the
 * addresses, node ports and volume that the user asked for, and not a claim's default class.
 */
json_t *hyb_template_from_new(const json_t *object, struct cor_error *err);

#endif
