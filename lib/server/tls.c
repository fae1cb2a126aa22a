#include "server/tls.h"

#include <stdlib.h>

struct cor_tls_cert {
    size_t owners;
    gnutls_certificate_credentials_t credentials;
};

static const char *explain(int status)
{
    return status == GNUTLS_E_CERTIFICATE_KEY_MISMATCH
               ? "the key is not that of the first certificate"
               : "they are not a certificate and an unencrypted key in PEM";
}

struct cor_tls_cert *cor_tls_cert_new(const char *chain, const char *key, struct cor_error *err)
{
    cor_auto(cor_tls_cert) cert = cor_alloc(sizeof *cert);
    cert->owners = 1;

    gnutls_datum_t chain_pem = cor_datum_of(chain);
    gnutls_datum_t key_pem = cor_datum_of(key);
    int status = gnutls_certificate_allocate_credentials(&cert->credentials);
    if (status >= 0)
        status = gnutls_certificate_set_x509_key_mem(cert->credentials, &chain_pem, &key_pem,
                                                     GNUTLS_X509_FMT_PEM);
    if (status < 0) {
        cor_fail(err, COR_E_INVALID, "%s (%s)", explain(status), gnutls_strerror_name(status));
        return NULL;
    }
    return cor_take(&cert);
}

struct cor_tls_cert *cor_tls_cert_share(struct cor_tls_cert *cert)
{
    cert->owners++;
    return cert;
}

void cor_tls_cert_free(struct cor_tls_cert *cert)
{
    if (!cert || --cert->owners > 0)
        return;
    if (cert->credentials)
        gnutls_certificate_free_credentials(cert->credentials);
    free(cert);
}

void cor_tls_cert_attach(const struct cor_tls_cert *cert, gnutls_session_t session)
{
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, cert->credentials);
}
