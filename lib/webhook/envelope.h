/* An AdmissionReview as it arrives. Its objects are parsed only if somebody wants to see them. */
#ifndef COR_WEBHOOK_ENVELOPE_H
#define COR_WEBHOOK_ENVELOPE_H

#include "base/span.h"

#include <coracle/admission.h>

#define COR_REVIEW_API_VERSION "admission.k8s.io/v1"
#define COR_REVIEW_KIND "AdmissionReview"

struct cor_envelope;

/*
 * Borrows `body`. Fails, without quoting it, unless it is an AdmissionReview with a request and its
 * UID. What is wrong inside an object is no failure.
 */
struct cor_envelope *cor_envelope_new(const struct cor_buf *body, struct cor_error *err);
void cor_envelope_free(struct cor_envelope *envelope);
COR_DEFINE_CLEANUP(cor_envelope)

const char *cor_envelope_uid(const struct cor_envelope *envelope);
const char *cor_envelope_namespace(const struct cor_envelope *envelope);

/*
 * Parses the objects, and lends the request for the envelope's life. An object of over 200,000
 * values is unreadable, since its tree could take a hundred times the memory of its text.
 */
struct cor_review cor_envelope_open(struct cor_envelope *envelope);

#endif
