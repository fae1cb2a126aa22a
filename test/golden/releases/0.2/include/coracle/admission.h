/*
 * A validating webhook. Its verdict is a pure function of a view and a request, as a reconciler's
 * plan is. TLS, certificates, the wire format and its limits are the runtime's business.
 */
#ifndef CORACLE_ADMISSION_H
#define CORACLE_ADMISSION_H

#include <coracle/flag.h>
#include <coracle/view.h>

/* A request that the API server is about to carry out. Its strings are "" where absent. */
struct cor_review {
    const char *operation; /* "CREATE", "UPDATE", "DELETE" or "CONNECT" */
    const char *group;     /* of the resource that is addressed */
    const char *plural;
    const char *subresource;
    struct cor_key key;

    /* Whole, but for metadata.managedFields; NULL if absent or unreadable. */
    const json_t *object;
    const json_t *old_object;
};

/* It allows the request unless something denies it. The first ten of each sort are sent. */
struct cor_verdict;

/* Both copy `message`, which is shown to whoever made the request. */
void cor_verdict_deny(struct cor_verdict *verdict, const char *message);
void cor_verdict_warn(struct cor_verdict *verdict, const char *message);

struct cor_webhook {
    const struct cor_flag *flag; /* the switch that turns it on: one of the controller's flags */
    const char *path;

    /* The ValidatingWebhookConfiguration that calls it, and its own name in there. */
    const char *configuration;
    const char *name;

    /*
     * Every replica judges, on the controller's view. It is not asked about Kubernetes' own
     * namespaces or the one that we run in, so that it can lock neither out.
     */
    void (*judge)(const struct cor_view *view, const struct cor_review *review,
                  struct cor_verdict *verdict);

    /* While a cache is unsynced or has failed for a minute, all is allowed with this warning. */
    const char *blind_warning;

    COR_RESERVED(4);
};

#endif
