/* An AdmissionReview as it arrives. Its objects are parsed only if somebody wants to see them. */
#ifndef COR_WEBHOOK_ADMISSION_H
#define COR_WEBHOOK_ADMISSION_H

#include "controller/manager.h"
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
void cor_admission_review_free(struct cor_admission_review *admission);
COR_DEFINE_CLEANUP(cor_admission_review)

const char *cor_admission_review_uid(const struct cor_admission_review *admission);
const char *cor_admission_review_namespace(const struct cor_admission_review *admission);

/*
 * Parses the objects, and lends the request for the envelope's life. An object of over 200,000
 * values is unreadable, since its tree could take a hundred times the memory of its text.
 */
struct cor_review cor_admission_review_open(struct cor_admission_review *admission);

/* Lists of strings, in the order given and as they will be sent. */
struct cor_verdict {
    json_t *denials;
    json_t *warnings;
};

/* One that allows, silently. */
struct cor_verdict *cor_verdict_new(void);
void cor_verdict_free(struct cor_verdict *verdict);
COR_DEFINE_CLEANUP(cor_verdict)

/* Adds the reply to the request that had `uid`. */
void cor_verdict_write(struct cor_buf *out, const struct cor_verdict *verdict, const char *uid);

/* All of it is borrowed. */
struct cor_validator {
    const struct cor_manager *manager;
    const struct cor_controller *controller;
    const char *own_ns;            /* NULL if we run in none */
    const char *const *namespaces; /* those that are watched; NULL for all */
};

/*
 * Allows silently in our own namespace, in Kubernetes' own, and in one that is not watched. Allows
 * with the webhook's `blind_warning` unless the view is current and could answer all it was asked.
 */
struct cor_verdict *cor_validator_verdict_new(const struct cor_validator *validator,
                                              struct cor_admission_review *admission);

#endif
