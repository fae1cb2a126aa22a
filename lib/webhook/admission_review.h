/* An AdmissionReview as it arrives. Its objects are parsed only if somebody wants to see them. */
#ifndef COR_WEBHOOK_ADMISSION_REVIEW_H
#define COR_WEBHOOK_ADMISSION_REVIEW_H

#include "json/span.h"

#include <coracle/admission.h>

#define COR_REVIEW_API_VERSION "admission.k8s.io/v1"
#define COR_REVIEW_KIND "AdmissionReview"

struct cor_admission_review;

/*
 * Borrows `body`. Fails, without quoting it, unless it is an AdmissionReview with a request and its
 * UID. What is wrong inside an object is no failure.
 */
struct cor_admission_review *cor_admission_review_new(const struct cor_buf *body,
                                                      struct cor_error *err);
void cor_admission_review_free(struct cor_admission_review *envelope);
COR_DEFINE_CLEANUP(cor_admission_review)

const char *cor_admission_review_uid(const struct cor_admission_review *envelope);
const char *cor_admission_review_namespace(const struct cor_admission_review *envelope);

/*
 * Parses the objects, and lends the request for the envelope's life. An object of over 200,000
 * values is unreadable, since its tree could take a hundred times the memory of its text.
 */
struct cor_review cor_admission_review_open(struct cor_admission_review *envelope);

#endif
