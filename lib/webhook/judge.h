/* One controller's webhook at work: which requests it is asked about, and when it is believed. */
#ifndef COR_WEBHOOK_JUDGE_H
#define COR_WEBHOOK_JUDGE_H

#include "runtime/runtime.h"
#include "webhook/envelope.h"
#include "webhook/verdict.h"

/* All of it is borrowed. */
struct cor_judge {
    const struct cor_runtime *runtime;
    const struct cor_controller *controller;
    const char *own_ns;            /* NULL if we run in none */
    const char *const *namespaces; /* those that are watched; NULL for all */
};

/*
 * Allows silently in our own namespace, in Kubernetes' own, and in one that is not watched. Allows
 * with the webhook's `blind_warning` unless the view is current and could answer all it was asked.
 */
struct cor_verdict *cor_judge_verdict_new(const struct cor_judge *judge,
                                          struct cor_envelope *envelope);

#endif
