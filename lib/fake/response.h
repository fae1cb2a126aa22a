/* What the offline server sends back. */
#ifndef COR_FAKE_RESPONSE_H
#define COR_FAKE_RESPONSE_H

#include <coracle/json.h>

struct cor_answer {
    int status;
    struct cor_buf body; /* what has not been delivered yet */
};

void cor_answer_json(struct cor_answer *answer, int status, const json_t *body);

/* The Status object of a failure. */
json_t *cor_refusal_new(int status, const char *reason, const char *message);

/* Answers with such a Status, and returns false. */
bool cor_answer_refuse(struct cor_answer *answer, int status, const char *reason,
                       const char *format, ...) COR_PRINTF(4, 5);

/* Answers that a field of the object `name` is invalid, and returns false. */
bool cor_answer_invalid(struct cor_answer *answer, const char *name, const char *field,
                        const char *cause);

/* The reason that usually goes with an HTTP status; "" if there is none. */
const char *cor_usual_reason(int status);

#endif
