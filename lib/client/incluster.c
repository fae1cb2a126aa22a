#include "client/incluster.h"

#include "base/text.h"

#include <coracle/names.h>

#include <string.h>

enum {
    NAMESPACE_FILE_LIMIT = 1 << 10
};

static const char host_variable[] = "KUBERNETES_SERVICE_HOST";
static const char port_variable[] = "KUBERNETES_SERVICE_PORT";
static const char entry_name[] = "in-cluster";

bool cor_is_in_cluster(void)
{
    return cor_env(host_variable) && cor_env(port_variable);
}

static char *server_new(void)
{
    const char *host = cor_env(host_variable);
    bool needs_brackets = strchr(host, ':') && *host != '[';
    return cor_format(needs_brackets ? "https://[%s]:%s" : "https://%s:%s", host,
                      cor_env(port_variable));
}

static bool add_namespace(struct cor_buf *ns, const char *folder, struct cor_error *err)
{
    cor_auto_free char *path = cor_format("%s/namespace", folder);
    const char *variable = cor_env("POD_NAMESPACE");
    if (variable)
        cor_buf_add_str(ns, variable);
    else if (!cor_buf_add_file(ns, path, NAMESPACE_FILE_LIMIT, err) && err->code != COR_E_NOT_FOUND)
        return false;

    cor_buf_trim(ns);
    return ns->len == 0 || cor_is_dns_label(ns->data) ||
           cor_fail(err, COR_E_INVALID, "'%s' does not hold the name of a namespace",
                    variable ? "POD_NAMESPACE" : path);
}

/* Adds the only entry of a list such as "clusters", and lends its fields. */
static json_t *add_stanza(json_t *config, const char *list, const char *sort)
{
    json_t *entry = cor_object_new();
    cor_set_str(entry, entry_name, "name");
    cor_push(config, entry, list);
    return cor_edit_object(entry, sort);
}

json_t *cor_incluster_kubeconfig_new(const char *folder, struct cor_error *err)
{
    cor_auto_buf ns = {0};
    if (!add_namespace(&ns, folder, err))
        return NULL;

    cor_auto_free char *server = server_new();
    cor_auto_free char *authority = cor_format("%s/ca.crt", folder);
    cor_auto_free char *token = cor_format("%s/token", folder);
    json_t *config = cor_object_new();
    cor_set_str(config, entry_name, "current-context");

    json_t *cluster = add_stanza(config, "clusters", "cluster");
    cor_set_str(cluster, server, "server");
    cor_set_str(cluster, authority, "certificate-authority");
    cor_set_str(add_stanza(config, "users", "user"), token, "tokenFile");

    json_t *context = add_stanza(config, "contexts", "context");
    cor_set_str(context, entry_name, "cluster");
    cor_set_str(context, entry_name, "user");
    cor_set_str(context, cor_buf_str(&ns), "namespace");
    return config;
}
