#include "base/x509.h"

#include <openssl/err.h>
#include <openssl/pem.h>

/* Without a password of ours OpenSSL would ask the terminal for one. */
static char no_password[] = "";

STACK_OF(X509) * cor_x509_list_new(const char *pem, size_t len)
{
    STACK_OF(X509) *list = sk_X509_new_null();
    BIO *input = BIO_new_mem_buf(pem, (int)len);
    for (X509 *next; (next = PEM_read_bio_X509(input, NULL, NULL, no_password));)
        sk_X509_push(list, next);
    BIO_free(input);

    bool is_at_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
    ERR_clear_error();
    if (is_at_end)
        return list;
    cor_x509_list_free_at(&list);
    return NULL;
}

void cor_x509_list_free_at(STACK_OF(X509) * *list)
{
    sk_X509_pop_free(*list, X509_free);
}

EVP_PKEY *cor_private_key_new(const char *pem, size_t len)
{
    BIO *input = BIO_new_mem_buf(pem, (int)len);
    EVP_PKEY *key = PEM_read_bio_PrivateKey(input, NULL, NULL, no_password);
    BIO_free(input);
    ERR_clear_error();
    return key;
}

void cor_private_key_free_at(EVP_PKEY **key)
{
    EVP_PKEY_free(*key);
}

bool cor_x509_list_has_key(const STACK_OF(X509) * list, const EVP_PKEY *key)
{
    const X509 *first = sk_X509_value(list, 0);
    bool has_key = first && key && X509_check_private_key(first, key) == 1;
    ERR_clear_error();
    return has_key;
}

const char *cor_openssl_take_error(void)
{
    const char *reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return reason ?: "OpenSSL gives no reason";
}
