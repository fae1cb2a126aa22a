/* Certificates and keys in PEM, as OpenSSL's objects. Other text in the input is skipped. */
#ifndef COR_BASE_X509_H
#define COR_BASE_X509_H

#include <openssl/x509.h>
#include <stdbool.h>

/* Every certificate, in order, which may be none. NULL if one is damaged. */
STACK_OF(X509) * cor_x509_list_new(const char *pem, size_t len);
void cor_x509_list_free_at(STACK_OF(X509) * *list);
#define cor_auto_x509_list __attribute__((cleanup(cor_x509_list_free_at))) STACK_OF(X509) *

/* The first private key. NULL if there is none, or if it is encrypted. */
EVP_PKEY *cor_private_key_new(const char *pem, size_t len);
void cor_private_key_free_at(EVP_PKEY **key);
#define cor_auto_private_key __attribute__((cleanup(cor_private_key_free_at))) EVP_PKEY *

/* Whether `key` is that of the first certificate. Either may be NULL. */
bool cor_x509_list_has_key(const STACK_OF(X509) * list, const EVP_PKEY *key);

/* Why OpenSSL's last call failed. This empties its queue of errors. */
const char *cor_openssl_take_error(void);

#endif
