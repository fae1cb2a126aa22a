/* Makes serving certificates. */
#ifndef COR_WEBHOOK_ISSUER_H
#define COR_WEBHOOK_ISSUER_H

#include <coracle/json.h>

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
