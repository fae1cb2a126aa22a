#include "join/kubeconfig.h"

#include "base/text.h"
#include "client/certificates.h"
#include "json/yaml.h"

#include <coracle/object.h>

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

/* Adds an entry to one of the config's lists, and lends its fields. */
static json_t *add_stanza(json_t *config, const char *list, const char *sort, const char *name)
{
    json_t *entry = cor_object_new();
    cor_set_str(entry, name, "name");
    cor_push(config, entry, list);
    return cor_edit_object(entry, sort);
}

static void add_cluster(json_t *config, const char *server, const struct cor_stanza *own,
                        const struct cor_buf *authority)
{
    json_t *cluster = add_stanza(config, "clusters", "cluster", "hub");
    cor_set_str(cluster, server, "server");
    cor_set_str(cluster, cor_stanza_str(own, "tls-server-name"), "tls-server-name");
    if (authority->len > 0) {
        cor_auto_buf base64 = {0};
        cor_buf_add_base64(&base64, authority->data, authority->len);
        cor_set_str(cluster, base64.data, AUTHORITY "-data");
    }
}

static void add_context(json_t *config, const char *cluster, const char *token)
{
    cor_set_str(add_stanza(config, "users", "user", cluster), token, "token");

    json_t *context = add_stanza(config, "contexts", "context", "hub");
    cor_set_str(context, "hub", "cluster");
    cor_set_str(context, cluster, "user");
    cor_set_str(context, cluster, "namespace");
    cor_set_str(config, "hub", "current-context");
}

char *hub_kubeconfig_new(const char *server, const struct cor_kubeconfig *own, const json_t *secret,
                         struct cor_error *err)
{
    cor_auto_buf token = {0};
    cor_auto_buf authority = {0};
    if (!read_data(&token, secret, "token", err) ||
        !read_authority(&authority, &own->cluster, secret, err))
        return NULL;

    json_auto_t *config = cor_object_new();
    cor_set_str(config, "v1", "apiVersion");
    cor_set_str(config, "Config", "kind");
    add_cluster(config, server, &own->cluster, &authority);
    add_context(config, cor_namespace(secret), token.data);

    struct cor_buf text = {0};
    cor_yaml_write(&text, config);
    return cor_buf_take(&text);
}
