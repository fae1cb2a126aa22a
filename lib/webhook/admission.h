/* One admission review: the AdmissionReview that arrives, the verdict on it, and the response. */
#ifndef COR_WEBHOOK_ADMISSION_H
#define COR_WEBHOOK_ADMISSION_H

#include "controller/manager.h"
#include "json/span.h"

#include <coracle/admission.h>

#define COR_REVIEW_API_VERSION "admission.k8s.io/v1"
#define COR_REVIEW_KIND "AdmissionReview"

/* Its objects stay text until a webhook needs them. */
struct cor_admission_review {
    const char *uid;
    struct cor_review request; /* without its objects, until cor_admission_review_open() */
    struct cor_span object_text;
    struct cor_span old_object_text;
    struct cor_vec strings; /* owns the strings that `uid` and `request` point to */
};

/*
 * Borrows `body`. Fails, without quoting it, unless it is an AdmissionReview with a request and its
 * UID. What is wrong inside an object is no failure.
 */
struct cor_admission_review *cor_admission_review_new(const struct cor_buf *body,
                                                      struct cor_error *err);
void cor_admission_review_free(struct cor_admission_review *admission);
COR_DEFINE_CLEANUP(cor_admission_review)

/*
 * Parses the objects, and lends the request. An object of over 200,000 values is left NULL, since
 * its tree could take a hundred times the memory of its text.
 */
struct cor_review cor_admission_review_open(struct cor_admission_review *admission);

/* Lists of strings, in the order given and as they will be sent. */
struct cor_verdict {
    json_t *denials;
    json_t *warnings;
};

/* A verdict that allows the request, with no warning. */
struct cor_verdict *cor_verdict_new(void);
void cor_verdict_free(struct cor_verdict *verdict);
COR_DEFINE_CLEANUP(cor_verdict)

/* Adds the AdmissionReview that responds to the request with that `uid`. */
void cor_verdict_write(struct cor_buf *out, const struct cor_verdict *verdict, const char *uid);

/* One controller's webhook, and the namespaces that it is asked about. All of it is borrowed. */
struct cor_webhook_validator {
    const struct cor_manager *manager;
    const struct cor_controller *controller;
    const char *own_ns;            /* NULL if we run in none */
    const char *const *namespaces; /* those that are watched; NULL for all */
};

/*
 * Calls the webhook's `judge`, with two exceptions. In our own namespace, in Kubernetes' own, and
 * in one that is not watched, it allows silently. If the caches are not current, or a look-up in
 * them fails, it allows with the webhook's `blind_warning`.
 */
struct cor_verdict *cor_webhook_verdict_new(const struct cor_webhook_validator *validator,
                                            struct cor_admission_review *admission);

#endif
