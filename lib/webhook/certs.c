#include "webhook/certs.h"

#include "server/datum.h"

#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <stdlib.h>
#include <string.h>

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

static bool has_name_of_type(gnutls_x509_crt_t certificate, unsigned wanted)
{
    for (unsigned i = 0;; i++) {
        unsigned type = 0;
        size_t size = 0;
        if (gnutls_x509_crt_get_subject_alt_name2(certificate, i, NULL, &size, &type, NULL) !=
            GNUTLS_E_SHORT_MEMORY_BUFFER)
            return false;
        if (type == wanted)
            return true;
    }
}

/* With no alternative name GnuTLS falls back on the common name, which the API server does not. */
bool cor_certs_are_for(const struct cor_certs *certs, const char *host)
{
    gnutls_x509_crt_t first = certs->items[0];
    return (has_name_of_type(first, GNUTLS_SAN_DNSNAME) ||
            has_name_of_type(first, GNUTLS_SAN_IPADDRESS)) &&
           gnutls_x509_crt_check_hostname(first, host);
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

/* One at a time, since among several of one name GnuTLS may try only the first. */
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
        gnutls_datum_t text;
        if (is_unexpired(certs->items[i], now) &&
            gnutls_x509_crt_export2(certs->items[i], GNUTLS_X509_FMT_PEM, &text) >= 0) {
            cor_buf_add(pem, (const char *)text.data, text.size);
            gnutls_free(text.data);
        }
    }
}
