/* What the offline server sends back. */
#ifndef COR_FAKE_REQUEST_H
#define COR_FAKE_REQUEST_H

#include "client/transport.h"
#include "fake/discovery.h"

#include <coracle/json.h>
#include <coracle/selector.h>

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

struct cor_route {
    const struct cor_kind *kind;
    char *api_version;
    struct cor_key key; /* the name is "" for a collection, the namespace for all of them */
    bool is_status;
    bool wants_metadata;

    struct cor_selector *labels;
    json_t *fields; /* the terms of the field selector, each with a "path" and a "value" */

    json_t *segments; /* of the path, decoded */
    json_t *query;    /* decoded */
};

/* Fills a zeroed `route`, which needs release either way. On failure, `answer` says why. */
bool cor_route_parse(struct cor_route *route, const struct cor_fake_discovery *offering,
                     const struct cor_request *request, struct cor_answer *answer);
void cor_route_release(struct cor_route *route);

/* A query parameter as a number; 0 if it is absent. */
uint64_t cor_route_number(const struct cor_route *route, const char *parameter);

/* Whether `object`, which may be NULL, is in the collection and passes its selectors. */
bool cor_route_selects(const struct cor_route *route, const json_t *object);

/* `object` in the version and form asked for. It shares members: edit only its top level. */
json_t *cor_route_shown_new(const struct cor_route *route, const json_t *object);

/* Answers with `object` in that form. */
void cor_route_answer(const struct cor_route *route, int status, const json_t *object,
                      struct cor_answer *answer);

/* Answers that the object addressed does not exist, and returns false. */
bool cor_route_not_found(const struct cor_route *route, struct cor_answer *answer);

#endif
