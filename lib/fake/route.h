/* What a request to the offline server addresses, and in which form it wants objects. */
#ifndef COR_FAKE_ROUTE_H
#define COR_FAKE_ROUTE_H

#include "client/transport.h"
#include "fake/discovery.h"
#include "fake/response.h"

#include <coracle/selector.h>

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
