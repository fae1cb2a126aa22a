/* A transport that holds each request until the test answers it. */
#ifndef TEST_SUPPORT_SCRIPT_H
#define TEST_SUPPORT_SCRIPT_H

#include "base/vec.h"
#include "client/transport.h"

struct script {
    struct cor_transport transport;
    struct cor_vec pending;   /* of struct cor_request, oldest first */
    bool has_new_credentials; /* for every 401 to report */
    bool limits_silence;      /* for every response to report */
    bool has_audit_id;        /* likewise */
};

struct reply {
    int status;       /* 0 for an exchange that breaks off */
    const char *body; /* in which ' stands for "; may be NULL */
    uint64_t retry_after_ms;
    const char *etag;
    bool is_cut; /* the exchange breaks off after the body */
};

void script_init(struct script *script);

/* Fails the test if a request is still pending. */
void script_release(struct script *script);

/*
 * The oldest pending request with this line, such as "GET /api". Fails the test if there is none.
 */
const struct cor_request *script_find(const struct script *script, const char *line);

/* Answers that request: script_answer(&script, "GET /api", .status = 304). */
#define script_answer(script, line, ...) script_reply(script, line, (struct reply){__VA_ARGS__})
void script_reply(struct script *script, const char *line, struct reply reply);

#endif
