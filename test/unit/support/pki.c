#include "support/pki.h"

#include <check.h>
#include <openssl/pem.h>

void write_key_pair(const char *certificate_path, const char *key_path)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    ck_assert(X509_set_pubkey(certificate, key) && X509_sign(certificate, key, EVP_sha256()));

    FILE *file = fopen(certificate_path, "we");
    ck_assert(file && PEM_write_X509(file, certificate) && fclose(file) == 0);
    file = fopen(key_path, "we");
    ck_assert(file && PEM_write_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL));
    ck_assert(fclose(file) == 0);
    X509_free(certificate);
    EVP_PKEY_free(key);
}
