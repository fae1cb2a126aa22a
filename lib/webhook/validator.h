/* One controller's webhook at work: which requests it is asked about, and when it is believed. */
#ifndef COR_WEBHOOK_VALIDATOR_H
#define COR_WEBHOOK_VALIDATOR_H

#include "controller/manager.h"
#include "webhook/admission_review.h"
#include "webhook/verdict.h"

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
                                              struct cor_admission_review *envelope);

#endif
