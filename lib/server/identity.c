#include "server/identity.h"

#include "server/datum.h"

#include <gnutls/gnutls.h>
#include <stdlib.h>

struct cor_identity {
    size_t owners;
    gnutls_certificate_credentials_t credentials;
};

static const char *explain(int status)
{
    return status == GNUTLS_E_CERTIFICATE_KEY_MISMATCH
               ? "the key is not that of the first certificate"
               : "they are not a certificate and an unencrypted key in PEM";
}

struct cor_identity *cor_identity_new(const char *chain, const char *key, struct cor_error *err)
{
    cor_auto(cor_identity) identity = cor_alloc(sizeof *identity);
    identity->owners = 1;

    gnutls_datum_t chain_pem = cor_datum_of(chain);
    gnutls_datum_t key_pem = cor_datum_of(key);
    int status = gnutls_certificate_allocate_credentials(&identity->credentials);
    if (status >= 0)
        status = gnutls_certificate_set_x509_key_mem(identity->credentials, &chain_pem, &key_pem,
                                                     GNUTLS_X509_FMT_PEM);
    if (status < 0) {
        cor_fail(err, COR_E_INVALID, "%s (%s)", explain(status), gnutls_strerror_name(status));
        return NULL;
    }
    return cor_take(&identity);
}

struct cor_identity *cor_identity_share(struct cor_identity *identity)
{
    identity->owners++;
    return identity;
}

void cor_identity_free(struct cor_identity *identity)
{
    if (!identity || --identity->owners > 0)
        return;
    if (identity->credentials)
        gnutls_certificate_free_credentials(identity->credentials);
    free(identity);
}

void cor_identity_attach(const struct cor_identity *identity, struct gnutls_session_int *session)
{
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, identity->credentials);
}
