#include "client/certificates.h"

#include "client/pem.h"

#include <string.h>

static bool is_same(const struct cor_buf *a, const struct cor_buf *b)
{
    return a->len == b->len && memcmp(cor_buf_str(a), cor_buf_str(b), a->len) == 0;
}

/* Text that is in use was checked when it came, and checking a large bundle takes a while. */
static bool is_in_use(const struct cor_buf *pem, const struct cor_buf *current)
{
    return current->len > 0 && is_same(pem, current);
}

static void assign(struct cor_buf *pem, const struct cor_buf *source)
{
    cor_buf_release(pem);
    if (source->len > 0)
        cor_buf_add(pem, source->data, source->len);
}

void cor_certificates_set_pair(struct cor_certificates *certificates,
                               const struct cor_buf *certificate, const struct cor_buf *key)
{
    if (is_same(certificate, &certificates->certificate) && is_same(key, &certificates->key))
        return;
    assign(&certificates->certificate, certificate);
    assign(&certificates->key, key);
    certificates->version++;
}

static bool read_authority(struct cor_certificates *certificates, const struct cor_stanza *cluster,
                           struct cor_error *err)
{
    static const char field[] = "certificate-authority";
    if (!cor_pem_is_set(cluster, field))
        return true;

    cor_auto_buf pem = {0};
    if (!cor_pem_read(&pem, cluster, field, err))
        return false;
    if (is_in_use(&pem, &certificates->authority))
        return true;
    if (!cor_pem_accept(cluster, field, cor_pem_certificates_fault(&pem), err))
        return false;
    assign(&certificates->authority, &pem);
    certificates->version++;
    return true;
}

static bool read_pair(struct cor_certificates *certificates, const struct cor_stanza *user,
                      struct cor_error *err)
{
    if (!cor_pem_is_set(user, "client-certificate"))
        return true;
    if (!cor_pem_is_set(user, "client-key"))
        return cor_fail(err, COR_E_INVALID,
                        "a client certificate needs 'client-key' or 'client-key-data'");

    cor_auto_buf chain = {0};
    cor_auto_buf key = {0};
    if (!cor_pem_read(&chain, user, "client-certificate", err) ||
        !cor_pem_read(&key, user, "client-key", err))
        return false;
    if (is_in_use(&chain, &certificates->certificate) && is_in_use(&key, &certificates->key))
        return true;
    if (!cor_pem_accept(user, "client-certificate", cor_pem_certificates_fault(&chain), err) ||
        !cor_pem_accept(user, "client-key", cor_pem_key_fault(&key, &chain), err))
        return false;
    cor_certificates_set_pair(certificates, &chain, &key);
    return true;
}

bool cor_certificates_read(struct cor_certificates *certificates,
                           const struct cor_kubeconfig *config, struct cor_error *err)
{
    /* A fault in one must not keep the other from rotating. */
    bool has_pair =
        read_pair(certificates, &config->user, err) || cor_stanza_wrap(&config->user, err);
    bool has_authority = read_authority(certificates, &config->cluster, err) ||
                         cor_stanza_wrap(&config->cluster, err);
    return has_pair && has_authority;
}

void cor_certificates_copy(struct cor_certificates *copy, const struct cor_certificates *original)
{
    assign(&copy->authority, &original->authority);
    assign(&copy->certificate, &original->certificate);
    assign(&copy->key, &original->key);
    copy->version = original->version;
}

void cor_certificates_release(struct cor_certificates *certificates)
{
    cor_buf_release(&certificates->authority);
    cor_buf_release(&certificates->certificate);
    cor_buf_release(&certificates->key);
}
