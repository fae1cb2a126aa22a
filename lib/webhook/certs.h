/* Reading, checking and issuing X.509 certificates. Nothing here reads a clock. */
#ifndef COR_WEBHOOK_CERTS_H
#define COR_WEBHOOK_CERTS_H

#include <coracle/json.h>

struct cor_certs;

/* Whatever else is in the text is skipped. NULL if there is no certificate, or a damaged one. */
struct cor_certs *cor_certs_new(const char *pem);
void cor_certs_free(struct cor_certs *certs);
COR_DEFINE_CLEANUP(cor_certs)

/* These are about the first certificate. A host counts only as an alternative name. */
int64_t cor_certs_start(const struct cor_certs *certs);
int64_t cor_certs_end(const struct cor_certs *certs);
bool cor_certs_are_for(const struct cor_certs *certs, const char *host);
bool cor_certs_have_key(const struct cor_certs *certs, const char *key_pem);

/* Whether the first leads, by way of the others, to one of `authorities`. Times do not count. */
bool cor_certs_lead_to(const struct cor_certs *certs, const struct cor_certs *authorities);

/* Adds as PEM the last `limit` of those that have not ended by `now`. `certs` may be NULL. */
void cor_certs_add_unexpired(struct cor_buf *pem, const struct cor_certs *certs, int64_t now,
                             size_t limit);

enum {
    COR_CERTIFICATE_BACKDATING_S = 3600, /* for a client whose clock is behind ours */
    COR_CERTIFICATE_LIFE_S = 365 * 86400,
};

/* Each is PEM. */
struct cor_issued {
    struct cor_buf authority;
    struct cor_buf certificate;
    struct cor_buf key;
};

#define cor_auto_issued __attribute__((cleanup(cor_issued_release))) struct cor_issued

/*
 * Fills a zeroed `issued` with a new authority and the one certificate that it will ever sign: its
 * key is thrown away. `hosts` lists DNS names and IP addresses. Both keys are ECDSA P-256.
 */
bool cor_issue(struct cor_issued *issued, const json_t *hosts, int64_t now, struct cor_error *err);
void cor_issued_release(struct cor_issued *issued);

#endif
