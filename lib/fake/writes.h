/* The offline server's rules for create, merge patch and delete. */
#ifndef COR_FAKE_WRITES_H
#define COR_FAKE_WRITES_H

#include "fake/apiserver.h"
#include "fake/request.h"
#include "fake/storage.h"

/* What a write acts on. */
struct cor_writes {
    struct cor_loop *loop;
    struct cor_storage *storage;
    bool fills_defaults;
    cor_admit_fn *admit; /* or NULL */
    void *admit_arg;
};

/* Carries out, or refuses, a request with any method but GET. */
void cor_writes_answer(const struct cor_writes *writes, const struct cor_route *route,
                       const struct cor_request *request, struct cor_answer *answer);

#endif
