#include "join/kubeconfig.h"

#include "base/text.h"
#include "client/certificates.h"
#include "json/yaml.h"

#include <coracle/object.h>
#include <coracle/template.h>

#include <string.h>

#define AUTHORITY "certificate-authority"

static bool read_data(struct cor_buf *out, const json_t *secret, const char *key,
                      struct cor_error *err)
{
    const char *base64 = cor_get_str_or(secret, "", "data", key);
    return (cor_buf_add_from_base64(out, base64, strlen(base64)) && out->len > 0) ||
           cor_fail(err, COR_E_INVALID, "Secret '%s/%s' has no '%s'", cor_namespace(secret),
                    cor_name(secret), key);
}

static bool verifies_server(const struct cor_stanza *cluster)
{
    return cor_starts_with(cor_stanza_str(cluster, "server"), "https://") &&
           !cor_get_bool(cluster->fields, false, "insecure-skip-tls-verify");
}

/*
 * The agent trusts what the administrator does. If that is the system's roots, `pem` stays empty.
 * If the administrator verifies nothing, the agent gets the authority that the hub's pods have.
 */
static bool read_authority(struct cor_buf *pem, const struct cor_stanza *own, const json_t *secret,
                           struct cor_error *err)
{
    if (cor_pem_is_set(own, AUTHORITY))
        return cor_pem_read(pem, own, AUTHORITY, err);
    return verifies_server(own) || read_data(pem, secret, "ca.crt", err) ||
           cor_wrap(err, "the agent could not verify the hub, as your kubeconfig has no '%s'",
                    AUTHORITY);
}

static const char config_template[] =
    "apiVersion: v1\n"
    "kind: Config\n"
    "clusters:\n"
    "- name: hub\n"
    "  cluster: {server: $server, tls-server-name: $server_name, " AUTHORITY "-data: $pem_base64}\n"
    "users: [{name: $cluster, user: {token: $bearer}}]\n"
    "contexts: [{name: hub, context: {cluster: hub, user: $cluster, namespace: $cluster}}]\n"
    "current-context: hub\n";

char *hub_kubeconfig_new(const char *server, const struct cor_kubeconfig *own, const json_t *secret,
                         struct cor_error *err)
{
    cor_auto_buf token = {0};
    cor_auto_buf authority = {0};
    if (!read_data(&token, secret, "token", err) ||
        !read_authority(&authority, &own->cluster, secret, err))
        return NULL;

    cor_auto_buf base64 = {0};
    cor_buf_add_base64(&base64, cor_buf_str(&authority), authority.len);
    const char *pem_base64 = authority.len > 0 ? base64.data : NULL;
    const char *server_name = cor_stanza_str(&own->cluster, "tls-server-name");
    const char *cluster = cor_namespace(secret);
    const char *bearer = token.data;
    json_auto_t *config =
        cor_template_new(err, config_template, server, server_name, pem_base64, cluster, bearer);
    if (!config)
        return NULL;

    struct cor_buf text = {0};
    cor_yaml_write(&text, config);
    return cor_buf_take(&text);
}
