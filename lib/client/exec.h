/* The protocol of credential plugins: how a kubeconfig's `exec` is called, and what it answers. */
#ifndef COR_CLIENT_EXEC_H
#define COR_CLIENT_EXEC_H

#include "client/kubeconfig.h"

/* Whether the user's `exec` can be run. The rest of this header requires that. */
bool cor_exec_check(const struct cor_stanza *user, struct cor_error *err);

/* The program and its arguments, as a list. */
json_t *cor_exec_argv_new(const struct cor_stanza *user);

/* What the program's environment gains, as a mapping. `authority` is PEM, or empty. */
json_t *cor_exec_variables_new(const struct cor_kubeconfig *config,
                               const struct cor_buf *authority);

/* A token, a client certificate with its key, or all three. */
struct cor_grant {
    struct cor_buf token;
    struct cor_buf certificate;
    struct cor_buf key;
    bool expires;
    int64_t expiry_seconds; /* since the Unix epoch */
};

/*
 * Fills a zeroed `grant`, which needs releasing after a failure too, from what the program printed.
 * No error quotes that.
 */
bool cor_grant_parse(struct cor_grant *grant, const struct cor_stanza *user,
                     const struct cor_buf *output, struct cor_error *err);
void cor_grant_release(struct cor_grant *grant);

#endif
