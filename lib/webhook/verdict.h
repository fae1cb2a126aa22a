/* The runtime's side of a verdict, and the AdmissionReview that carries it back. */
#ifndef COR_WEBHOOK_VERDICT_H
#define COR_WEBHOOK_VERDICT_H

#include <coracle/admission.h>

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

#endif
