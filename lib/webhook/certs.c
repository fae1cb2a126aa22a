#include "webhook/certs.h"

#include "base/x509.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <stdlib.h>
#include <string.h>

enum {
    SERIAL_BITS = 127, /* 16 bytes, and positive */
};

struct cor_certs {
    STACK_OF(X509) * list;
};

struct cor_certs *cor_certs_new(const char *pem)
{
    cor_auto(cor_certs) certs = cor_alloc(sizeof *certs);
    certs->list = cor_x509_list_new(pem, strlen(pem));
    return sk_X509_num(certs->list) > 0 ? cor_take(&certs) : NULL;
}

void cor_certs_free(struct cor_certs *certs)
{
    if (!certs)
        return;
    cor_x509_list_free_at(&certs->list);
    free(certs);
}

static X509 *first_of(const struct cor_certs *certs)
{
    return sk_X509_value(certs->list, 0);
}

/* 0 if it is malformed. */
static int64_t unix_seconds(const ASN1_TIME *time)
{
    struct tm parts;
    return ASN1_TIME_to_tm(time, &parts) ? timegm(&parts) : 0;
}

int64_t cor_certs_start(const struct cor_certs *certs)
{
    return unix_seconds(X509_get0_notBefore(first_of(certs)));
}

int64_t cor_certs_end(const struct cor_certs *certs)
{
    return unix_seconds(X509_get0_notAfter(first_of(certs)));
}

/* With these flags, OpenSSL matches a host as the API server does. */
bool cor_certs_are_for(const struct cor_certs *certs, const char *host)
{
    unsigned flags = X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS;
    return X509_check_ip_asc(first_of(certs), host, 0) == 1 ||
           X509_check_host(first_of(certs), host, 0, flags, NULL) == 1;
}

bool cor_certs_have_key(const struct cor_certs *certs, const char *key_pem)
{
    cor_auto_private_key key = cor_private_key_new(key_pem, strlen(key_pem));
    return cor_x509_list_has_key(certs->list, key);
}

static bool leads_to(const struct cor_certs *certs, X509 *authority)
{
    X509_STORE *trusted = X509_STORE_new();
    X509_STORE_add_cert(trusted, authority);
    X509_STORE_set_flags(trusted, X509_V_FLAG_NO_CHECK_TIME | X509_V_FLAG_PARTIAL_CHAIN);
    X509_STORE_CTX *check = X509_STORE_CTX_new();
    bool is_verified = X509_STORE_CTX_init(check, trusted, first_of(certs), certs->list) == 1 &&
                       X509_verify_cert(check) == 1;
    X509_STORE_CTX_free(check);
    X509_STORE_free(trusted);
    ERR_clear_error();
    return is_verified;
}

/* Tries each authority by itself, since among several of one name OpenSSL may try only one. */
bool cor_certs_lead_to(const struct cor_certs *certs, const struct cor_certs *authorities)
{
    for (int i = 0; i < sk_X509_num(authorities->list); i++) {
        if (leads_to(certs, sk_X509_value(authorities->list, i)))
            return true;
    }
    return false;
}

/* Moves what was written to `output` into `pem`. */
static void take_output(struct cor_buf *pem, BIO *output)
{
    char *text;
    long len = BIO_get_mem_data(output, &text);
    cor_buf_add(pem, text, (size_t)len);
    BIO_free(output);
}

static void add_certificate(struct cor_buf *pem, const X509 *certificate)
{
    BIO *output = BIO_new(BIO_s_mem());
    PEM_write_bio_X509(output, certificate);
    take_output(pem, output);
}

static void add_key(struct cor_buf *pem, const EVP_PKEY *key)
{
    BIO *output = BIO_new(BIO_s_mem());
    PEM_write_bio_PrivateKey(output, key, NULL, NULL, 0, NULL, NULL);
    take_output(pem, output);
}

static bool is_unexpired(const struct cor_certs *certs, int index, int64_t now)
{
    return unix_seconds(X509_get0_notAfter(sk_X509_value(certs->list, index))) > now;
}

void cor_certs_add_unexpired(struct cor_buf *pem, const struct cor_certs *certs, int64_t now,
                             size_t limit)
{
    if (!certs)
        return;
    int first = sk_X509_num(certs->list);
    for (size_t count = 0; first > 0 && count < limit;)
        count += is_unexpired(certs, --first, now);

    for (int i = first; i < sk_X509_num(certs->list); i++) {
        if (is_unexpired(certs, i, now))
            add_certificate(pem, sk_X509_value(certs->list, i));
    }
}

/* Issuing. Each step returns false if OpenSSL fails, which then has the reason. */

/* An authority or a server, under construction. */
struct party {
    X509 *certificate;
    EVP_PKEY *key;
};

#define auto_party __attribute__((cleanup(party_release))) struct party

static void party_release(struct party *party)
{
    X509_free(party->certificate);
    EVP_PKEY_free(party->key);
}

static bool set_serial(X509 *certificate)
{
    BIGNUM *serial = BN_new();
    bool is_set = BN_rand(serial, SERIAL_BITS, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
                  BN_to_ASN1_INTEGER(serial, X509_get_serialNumber(certificate));
    BN_free(serial);
    return is_set;
}

/* Verifiers look for an authority by its name, so no two of a bundle should share one. */
static bool set_name(X509 *certificate, const char *role)
{
    const ASN1_BIT_STRING *key = X509_get0_pubkey_bitstr(certificate);
    struct cor_sha256 id = cor_sha256((const char *)key->data, (size_t)key->length);
    cor_auto_free char *name = cor_format("Coracle webhook %s %.12s", role, id.hex);
    return X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), NID_commonName,
                                      MBSTRING_ASC, (const unsigned char *)name, -1, -1, 0);
}

/* `value` is written as in OpenSSL's configuration files. */
static bool add_extension(struct party *party, const struct party *signer, int nid,
                          const char *value)
{
    X509V3_CTX context;
    X509V3_set_ctx(&context, signer->certificate, party->certificate, NULL, NULL, 0);
    X509V3_set_ctx_nodb(&context);
    X509_EXTENSION *extension = X509V3_EXT_nconf_nid(NULL, &context, nid, value);
    bool is_added = extension && X509_add_ext(party->certificate, extension, -1);
    X509_EXTENSION_free(extension);
    return is_added;
}

static bool begin(struct party *party, const char *role, int64_t now)
{
    X509 *certificate = party->certificate = X509_new();
    party->key = EVP_EC_gen("P-256");
    time_t start = now - COR_CERTIFICATE_BACKDATING_S;
    return party->key && X509_set_version(certificate, X509_VERSION_3) &&
           X509_set_pubkey(certificate, party->key) && set_serial(certificate) &&
           set_name(certificate, role) && ASN1_TIME_set(X509_getm_notBefore(certificate), start) &&
           ASN1_TIME_set(X509_getm_notAfter(certificate), start + COR_CERTIFICATE_LIFE_S) &&
           add_extension(party, party, NID_subject_key_identifier, "hash");
}

static bool sign(struct party *party, const struct party *signer)
{
    return X509_set_issuer_name(party->certificate, X509_get_subject_name(signer->certificate)) &&
           X509_sign(party->certificate, signer->key, EVP_sha256());
}

static bool make_authority(struct party *authority, int64_t now)
{
    return begin(authority, "authority", now) &&
           add_extension(authority, authority, NID_basic_constraints,
                         "critical,CA:TRUE,pathlen:0") &&
           add_extension(authority, authority, NID_key_usage, "critical,keyCertSign") &&
           sign(authority, authority);
}

static GENERAL_NAME *host_name_new(const char *host)
{
    GENERAL_NAME *address = a2i_GENERAL_NAME(NULL, NULL, NULL, GEN_IPADD, host, false);
    ERR_clear_error();
    return address ?: a2i_GENERAL_NAME(NULL, NULL, NULL, GEN_DNS, host, false);
}

static bool add_hosts(X509 *certificate, const json_t *hosts)
{
    GENERAL_NAMES *names = GENERAL_NAMES_new();
    cor_each (host, hosts)
        sk_GENERAL_NAME_push(names, host_name_new(cor_as_str(host)));
    bool are_added = X509_add1_ext_i2d(certificate, NID_subject_alt_name, names, false, 0) == 1;
    GENERAL_NAMES_free(names);
    return are_added;
}

static bool make_server(struct party *server, const struct party *authority, const json_t *hosts,
                        int64_t now)
{
    return begin(server, "server", now) && add_hosts(server->certificate, hosts) &&
           add_extension(server, authority, NID_basic_constraints, "critical,CA:FALSE") &&
           add_extension(server, authority, NID_key_usage, "critical,digitalSignature") &&
           add_extension(server, authority, NID_ext_key_usage, "serverAuth") &&
           add_extension(server, authority, NID_authority_key_identifier, "keyid") &&
           sign(server, authority);
}

bool cor_issue(struct cor_issued *issued, const json_t *hosts, int64_t now, struct cor_error *err)
{
    auto_party authority = {0};
    auto_party server = {0};
    if (!make_authority(&authority, now) || !make_server(&server, &authority, hosts, now))
        return cor_fail(err, COR_E_IO, "cannot issue a certificate: %s", cor_openssl_take_error());
    add_certificate(&issued->authority, authority.certificate);
    add_certificate(&issued->certificate, server.certificate);
    add_key(&issued->key, server.key);
    return true;
}

void cor_issued_release(struct cor_issued *issued)
{
    cor_buf_release(&issued->authority);
    cor_buf_release(&issued->certificate);
    cor_buf_release(&issued->key);
}
