/* The Authorization header of a kubeconfig's user: a token, a token file or a password. */
#ifndef COR_CLIENT_CREDENTIALS_H
#define COR_CLIENT_CREDENTIALS_H

#include "base/loop.h"
#include "client/kubeconfig.h"

/* Zeroed has none. */
struct cor_credentials {
    struct cor_loop *loop;
    char *header;
    char *token_path;
    uint64_t read_ms;
    bool has_changed; /* since the last refresh */
};

/* Fills a zeroed `credentials`, which needs releasing after a failure too. */
bool cor_credentials_load(struct cor_credentials *credentials, struct cor_loop *loop,
                          const struct cor_kubeconfig *config, struct cor_error *err);
void cor_credentials_release(struct cor_credentials *credentials);

/*
 * The whole header line, or NULL; valid until the next call. A token file is read again once it is
 * a minute old. If it is then empty or unreadable, the last good token stays.
 */
const char *cor_credentials_header(struct cor_credentials *credentials);

/* Reads a token file again now. Returns whether the header has changed since the last refresh. */
bool cor_credentials_refresh(struct cor_credentials *credentials);

#endif
