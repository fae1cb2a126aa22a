/*
 * The Authorization header and the certificates for the next request, kept current: files are read
 * again once they are a minute old, and a plugin is run as its credential runs out. While a file is
 * unusable, its last good content stays.
 */
#ifndef COR_CLIENT_CREDENTIALS_H
#define COR_CLIENT_CREDENTIALS_H

#include "base/loop.h"
#include "client/certificates.h"

/* A zeroed one holds no credentials, and is always ready. */
struct cor_credentials {
    char *header; /* the whole line, or NULL */
    struct cor_certificates certificates;

    struct cor_loop *loop;
    const struct cor_kubeconfig *config;
    uint64_t header_version;
    uint64_t next_read_ms;
    char *logged_failure;
    struct cor_plugin *plugin;
    struct cor_timer *wakeup;
    bool uses_id_token;
    int64_t id_token_expiry;
};

/*
 * Fills a zeroed `credentials`, which must not move and needs releasing after a failure too.
 * Borrows `config` and `wakeup`, which is started whenever a plugin's run ends.
 */
bool cor_credentials_load(struct cor_credentials *credentials, struct cor_loop *loop,
                          const struct cor_kubeconfig *config, struct cor_timer *wakeup,
                          struct cor_error *err);
void cor_credentials_release(struct cor_credentials *credentials);

/* Whether a request can be sent now. With COR_E_PENDING, ask again at the wakeup. */
bool cor_credentials_prepare(struct cor_credentials *credentials, struct cor_error *err);

/* Rises with every change of the header or the certificates. */
uint64_t cor_credentials_version(const struct cor_credentials *credentials);

/*
 * Call it when the server has refused the credentials of `version`. Returns whether there are newer
 * ones to try, or soon will be.
 */
bool cor_credentials_replace(struct cor_credentials *credentials, uint64_t version);

/* Has the files read again before the next request. A handshake may have failed on old ones. */
void cor_credentials_mark_stale(struct cor_credentials *credentials);

#endif
