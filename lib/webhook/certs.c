#include "webhook/certs.h"

#include "server/tls.h"

#include <arpa/inet.h>
#include <gnutls/crypto.h>
#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <stdlib.h>
#include <string.h>

enum {
    SERIAL_SIZE = 16,
    KEY_ID_SIZE = 20,
};

struct cor_certs {
    gnutls_x509_crt_t *items;
    unsigned len;
};

struct key_id {
    uint8_t bytes[32];
    size_t len;
};

struct cor_certs *cor_certs_new(const char *pem)
{
    struct cor_certs read;
    gnutls_datum_t text = cor_datum_of(pem);
    if (gnutls_x509_crt_list_import2(&read.items, &read.len, &text, GNUTLS_X509_FMT_PEM, 0) < 0)
        return NULL;
    struct cor_certs *certs = cor_alloc(sizeof *certs);
    *certs = read;
    return certs;
}

void cor_certs_free(struct cor_certs *certs)
{
    if (!certs)
        return;
    for (unsigned i = 0; i < certs->len; i++)
        gnutls_x509_crt_deinit(certs->items[i]);
    gnutls_free(certs->items);
    free(certs);
}

int64_t cor_certs_start(const struct cor_certs *certs)
{
    return gnutls_x509_crt_get_activation_time(certs->items[0]);
}

int64_t cor_certs_end(const struct cor_certs *certs)
{
    return gnutls_x509_crt_get_expiration_time(certs->items[0]);
}

static bool has_alternative_name(gnutls_x509_crt_t certificate)
{
    for (unsigned i = 0;; i++) {
        unsigned type = 0;
        size_t size = 0;
        if (gnutls_x509_crt_get_subject_alt_name2(certificate, i, NULL, &size, &type, NULL) !=
            GNUTLS_E_SHORT_MEMORY_BUFFER)
            return false;
        if (type == GNUTLS_SAN_DNSNAME || type == GNUTLS_SAN_IPADDRESS)
            return true;
    }
}

/* With no alternative name GnuTLS falls back on the common name, which the API server does not. */
bool cor_certs_are_for(const struct cor_certs *certs, const char *host)
{
    gnutls_x509_crt_t first = certs->items[0];
    return has_alternative_name(first) && gnutls_x509_crt_check_hostname(first, host);
}

static bool read_key_id(struct key_id *id, const char *key_pem)
{
    gnutls_x509_privkey_t key;
    if (gnutls_x509_privkey_init(&key) < 0)
        return false;
    gnutls_datum_t text = cor_datum_of(key_pem);
    bool is_read =
        gnutls_x509_privkey_import2(key, &text, GNUTLS_X509_FMT_PEM, NULL, GNUTLS_PKCS_PLAIN) >=
            0 &&
        gnutls_x509_privkey_get_key_id(key, GNUTLS_KEYID_USE_SHA256, id->bytes, &id->len) >= 0;
    gnutls_x509_privkey_deinit(key);
    return is_read;
}

bool cor_certs_have_key(const struct cor_certs *certs, const char *key_pem)
{
    struct key_id given = {.len = sizeof given.bytes};
    struct key_id own = {.len = sizeof own.bytes};
    return read_key_id(&given, key_pem) &&
           gnutls_x509_crt_get_key_id(certs->items[0], GNUTLS_KEYID_USE_SHA256, own.bytes,
                                      &own.len) >= 0 &&
           memcmp(given.bytes, own.bytes, sizeof own.bytes) == 0;
}

/* Tries each authority by itself, since among several of one name GnuTLS may try only the first. */
bool cor_certs_lead_to(const struct cor_certs *certs, const struct cor_certs *authorities)
{
    unsigned flags = GNUTLS_VERIFY_DISABLE_TIME_CHECKS | GNUTLS_VERIFY_DISABLE_TRUSTED_TIME_CHECKS;
    for (unsigned i = 0; i < authorities->len; i++) {
        unsigned faults = 0;
        int status = gnutls_x509_crt_list_verify(certs->items, certs->len, &authorities->items[i],
                                                 1, NULL, 0, flags, &faults);
        if (status >= 0 && !faults)
            return true;
    }
    return false;
}

static bool ok(int status, struct cor_error *err)
{
    return status >= 0 || cor_fail(err, COR_E_IO, "%s", gnutls_strerror(status));
}

/* Consumes `text`. */
static bool take(struct cor_buf *pem, gnutls_datum_t *text)
{
    cor_buf_add(pem, (const char *)text->data, text->size);
    gnutls_free(text->data);
    return true;
}

static bool add_certificate(struct cor_buf *pem, gnutls_x509_crt_t certificate,
                            struct cor_error *err)
{
    gnutls_datum_t text;
    return ok(gnutls_x509_crt_export2(certificate, GNUTLS_X509_FMT_PEM, &text), err) &&
           take(pem, &text);
}

static bool is_unexpired(gnutls_x509_crt_t certificate, int64_t now)
{
    return gnutls_x509_crt_get_expiration_time(certificate) > now;
}

void cor_certs_add_unexpired(struct cor_buf *pem, const struct cor_certs *certs, int64_t now,
                             size_t limit)
{
    if (!certs)
        return;
    unsigned first = certs->len;
    for (size_t count = 0; first > 0 && count < limit;)
        count += is_unexpired(certs->items[--first], now);

    for (unsigned i = first; i < certs->len; i++) {
        if (is_unexpired(certs->items[i], now))
            add_certificate(pem, certs->items[i], &(struct cor_error){0});
    }
}

/* Issuing. */

/* An authority or a server, under construction. */
struct party {
    gnutls_x509_crt_t certificate;
    gnutls_x509_privkey_t key;
    uint8_t key_id[KEY_ID_SIZE];
};

#define auto_party __attribute__((cleanup(party_release))) struct party

static void party_release(struct party *party)
{
    gnutls_x509_crt_deinit(party->certificate);
    gnutls_x509_privkey_deinit(party->key);
}

static bool make_key(struct party *party, struct cor_error *err)
{
    unsigned curve = GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1);
    size_t size = sizeof party->key_id;
    return ok(gnutls_x509_privkey_init(&party->key), err) &&
           ok(gnutls_x509_privkey_generate(party->key, GNUTLS_PK_ECDSA, curve, 0), err) &&
           ok(gnutls_x509_privkey_get_key_id(party->key, 0, party->key_id, &size), err);
}

static bool set_serial(gnutls_x509_crt_t certificate, struct cor_error *err)
{
    uint8_t serial[SERIAL_SIZE];
    if (!ok(gnutls_rnd(GNUTLS_RND_RANDOM, serial, sizeof serial), err))
        return false;
    serial[0] = (serial[0] & 0x3f) | 0x40; /* DER wants it positive, with no leading zero */
    return ok(gnutls_x509_crt_set_serial(certificate, serial, sizeof serial), err);
}

/* Verifiers look for an authority by its name, so no two of a bundle should share one. */
static bool set_name(struct party *party, const char *role, struct cor_error *err)
{
    struct cor_sha256 id = cor_sha256((const char *)party->key_id, sizeof party->key_id);
    cor_auto_free char *name = cor_format("CN=Coracle webhook %s %.12s", role, id.hex);
    return ok(gnutls_x509_crt_set_dn(party->certificate, name, NULL), err);
}

static bool begin(struct party *party, const char *role, int64_t now, struct cor_error *err)
{
    if (!make_key(party, err) || !ok(gnutls_x509_crt_init(&party->certificate), err))
        return false;
    gnutls_x509_crt_t certificate = party->certificate;
    time_t start = now - COR_CERTIFICATE_BACKDATING_S;
    return ok(gnutls_x509_crt_set_version(certificate, 3), err) && set_serial(certificate, err) &&
           set_name(party, role, err) &&
           ok(gnutls_x509_crt_set_key(certificate, party->key), err) &&
           ok(gnutls_x509_crt_set_subject_key_id(certificate, party->key_id, KEY_ID_SIZE), err) &&
           ok(gnutls_x509_crt_set_activation_time(certificate, start), err) &&
           ok(gnutls_x509_crt_set_expiration_time(certificate, start + COR_CERTIFICATE_LIFE_S),
              err);
}

static bool sign(struct party *party, const struct party *signer, struct cor_error *err)
{
    return ok(gnutls_x509_crt_sign2(party->certificate, signer->certificate, signer->key,
                                    GNUTLS_DIG_SHA256, 0),
              err);
}

static bool make_authority(struct party *authority, int64_t now, struct cor_error *err)
{
    return begin(authority, "authority", now, err) &&
           ok(gnutls_x509_crt_set_basic_constraints(authority->certificate, true, 0), err) &&
           ok(gnutls_x509_crt_set_key_usage(authority->certificate, GNUTLS_KEY_KEY_CERT_SIGN),
              err) &&
           sign(authority, authority, err);
}

static int add_host(gnutls_x509_crt_t certificate, const char *host)
{
    struct in6_addr ip;
    bool is_v4 = inet_pton(AF_INET, host, &ip) == 1;
    if (is_v4 || inet_pton(AF_INET6, host, &ip) == 1)
        return gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_IPADDRESS, &ip,
                                                    is_v4 ? sizeof(struct in_addr) : sizeof ip,
                                                    GNUTLS_FSAN_APPEND);
    return gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_DNSNAME, host,
                                                (unsigned)strlen(host), GNUTLS_FSAN_APPEND);
}

static bool make_server(struct party *server, const struct party *authority, const json_t *hosts,
                        int64_t now, struct cor_error *err)
{
    if (!begin(server, "server", now, err))
        return false;
    gnutls_x509_crt_t certificate = server->certificate;
    cor_each (host, hosts) {
        if (!ok(add_host(certificate, cor_as_str(host)), err))
            return cor_wrap(err, "host '%s'", cor_as_str(host));
    }
    return ok(gnutls_x509_crt_set_basic_constraints(certificate, false, -1), err) &&
           ok(gnutls_x509_crt_set_key_usage(certificate, GNUTLS_KEY_DIGITAL_SIGNATURE), err) &&
           ok(gnutls_x509_crt_set_key_purpose_oid(certificate, GNUTLS_KP_TLS_WWW_SERVER, false),
              err) &&
           ok(gnutls_x509_crt_set_authority_key_id(certificate, authority->key_id, KEY_ID_SIZE),
              err) &&
           sign(server, authority, err);
}

static bool add_key(struct cor_buf *pem, gnutls_x509_privkey_t key, struct cor_error *err)
{
    gnutls_datum_t text;
    int status =
        gnutls_x509_privkey_export2_pkcs8(key, GNUTLS_X509_FMT_PEM, NULL, GNUTLS_PKCS_PLAIN, &text);
    return ok(status, err) && take(pem, &text);
}

bool cor_issue(struct cor_issued *issued, const json_t *hosts, int64_t now, struct cor_error *err)
{
    auto_party authority = {0};
    auto_party server = {0};
    return (make_authority(&authority, now, err) &&
            make_server(&server, &authority, hosts, now, err) &&
            add_certificate(&issued->authority, authority.certificate, err) &&
            add_certificate(&issued->certificate, server.certificate, err) &&
            add_key(&issued->key, server.key, err)) ||
           cor_wrap(err, "cannot issue a certificate");
}

void cor_issued_release(struct cor_issued *issued)
{
    cor_buf_release(&issued->authority);
    cor_buf_release(&issued->certificate);
    cor_buf_release(&issued->key);
}
