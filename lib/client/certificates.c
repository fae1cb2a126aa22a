#include "client/certificates.h"

#include "base/text.h"
#include "base/x509.h"

#include <string.h>

enum {
    PEM_LIMIT = 4 << 20
};

static const char *data_of(const struct cor_stanza *stanza, const char *field)
{
    cor_auto_free char *data_field = cor_format("%s-data", field);
    return cor_stanza_str(stanza, data_field);
}

bool cor_pem_is_set(const struct cor_stanza *stanza, const char *field)
{
    return cor_stanza_str(stanza, field) || data_of(stanza, field);
}

bool cor_pem_read(struct cor_buf *pem, const struct cor_stanza *stanza, const char *field,
                  struct cor_error *err)
{
    const char *path = cor_stanza_str(stanza, field);
    const char *data = data_of(stanza, field);
    if (path && data)
        return cor_fail(err, COR_E_INVALID, "'%s' and '%s-data' exclude each other", field, field);
    if (!path)
        return (data && cor_buf_add_from_base64(pem, data, strlen(data)) && pem->len > 0) ||
               cor_fail(err, COR_E_INVALID, "'%s-data' is not base64", field);
    return cor_stanza_read_file(pem, stanza, field, PEM_LIMIT, err);
}

bool cor_pem_accept(const struct cor_stanza *stanza, const char *field, const char *fault,
                    struct cor_error *err)
{
    if (!fault)
        return true;
    cor_auto_free char *path = cor_stanza_path_new(stanza, field);
    if (path)
        return cor_fail(err, COR_E_INVALID, "'%s': '%s' %s", field, path, fault);
    return cor_fail(err, COR_E_INVALID, "'%s-data' %s", field, fault);
}

/* All are read, since libcurl refuses a whole bundle if its last certificate is cut short. */
const char *cor_pem_certificates_fault(const struct cor_buf *pem)
{
    cor_auto_x509_list list = cor_x509_list_new(cor_buf_str(pem), pem->len);
    if (!list)
        return "holds a damaged certificate";
    return sk_X509_num(list) > 0 ? NULL : "holds no PEM certificate";
}

const char *cor_pem_key_fault(const struct cor_buf *pem, const struct cor_buf *certificates)
{
    cor_auto_private_key key = cor_private_key_new(cor_buf_str(pem), pem->len);
    if (!key)
        return "holds no unencrypted PEM key";
    cor_auto_x509_list list = cor_x509_list_new(cor_buf_str(certificates), certificates->len);
    return cor_x509_list_has_key(list, key) ? NULL : "is not the key of the client certificate";
}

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

    bool is_reread = certificates->authority.len > 0;
    if (is_reread && !cor_stanza_check_regular(cluster, field, err))
        return false;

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

    bool is_reread = certificates->certificate.len > 0;
    if (is_reread && (!cor_stanza_check_regular(user, "client-certificate", err) ||
                      !cor_stanza_check_regular(user, "client-key", err)))
        return false;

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
    /* Both are always read, so that a broken key does not keep a new authority from being used. */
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
