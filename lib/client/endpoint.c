#include "client/endpoint.h"

#include "client/impersonation.h"
#include "client/pem.h"

#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

static bool parse_server(struct cor_address *server, const struct cor_kubeconfig *config,
                         bool is_insecure, struct cor_error *err)
{
    const char *text = cor_stanza_str(&config->cluster, "server");
    if (!text)
        return cor_fail(err, COR_E_INVALID, "'server' is not set");

    bool has_authority = cor_pem_is_set(&config->cluster, "certificate-authority");
    if (has_authority && is_insecure)
        return cor_fail(
            err, COR_E_INVALID,
            "a certificate authority and 'insecure-skip-tls-verify' exclude each other");

    bool implies_tls =
        has_authority || is_insecure || cor_pem_is_set(&config->user, "client-certificate");
    if (!cor_address_parse(server, text, implies_tls ? "https" : "http", err))
        return cor_wrap(err, "'server' is not a URL");
    return cor_is_among(server->scheme, COR_STRINGS("https", "http")) ||
           cor_fail(err, COR_E_INVALID, "'server' must be an https or http URL");
}

/* `name` as the host of a URL, or NULL if it cannot be one. */
static char *host_new(const char *name)
{
    struct cor_ip ip;
    if (cor_ip_parse(&ip, name))
        return cor_format(strchr(name, ':') && *name != '[' ? "[%s]" : "%s", name);
    for (const char *c = name; *c; c++) {
        if (!isalnum((unsigned char)*c) && !strchr("-._", *c))
            return NULL;
    }
    return cor_str_copy(name);
}

static bool set_tls_name(struct cor_endpoint *endpoint, const struct cor_address *server,
                         const char *name, struct cor_error *err)
{
    if (!name || !endpoint->is_https) {
        endpoint->request_url = cor_str_copy(endpoint->url);
        return true;
    }
    cor_auto_free char *host = host_new(name);
    if (!host)
        return cor_fail(err, COR_E_INVALID,
                        "'tls-server-name' must be a host name or an IP address, without a port");

    cor_auto_free char *detour = cor_format("::%s:%s", server->host, server->port);
    cor_auto_free char *header = cor_format("Host: %s", server->authority);
    endpoint->request_url = cor_format("https://%s:%s%s", host, server->port, server->path);
    endpoint->detour = curl_slist_append(NULL, detour);
    cor_push(endpoint->headers, cor_str_new(header));
    return true;
}

static bool load_cluster(struct cor_endpoint *endpoint, const struct cor_kubeconfig *config,
                         struct cor_error *err)
{
    const struct cor_stanza *cluster = &config->cluster;
    endpoint->is_insecure = cor_get_bool(cluster->fields, false, "insecure-skip-tls-verify");
    cor_auto_address server = {0};
    if (!parse_server(&server, config, endpoint->is_insecure, err) ||
        !cor_proxy_choose(&endpoint->proxy, cor_stanza_str(cluster, "proxy-url"), &server, err))
        return false;

    endpoint->wants_gzip = !cor_get_bool(cluster->fields, false, "disable-compression");
    endpoint->is_https = cor_str_equal(server.scheme, "https");
    endpoint->url = cor_format("%s://%s%s", server.scheme, server.authority, server.path);
    return set_tls_name(endpoint, &server, cor_stanza_str(cluster, "tls-server-name"), err);
}

bool cor_endpoint_load(struct cor_endpoint *endpoint, const struct cor_kubeconfig *config,
                       struct cor_error *err)
{
    endpoint->headers = cor_array_new();
    if (!load_cluster(endpoint, config, err))
        return cor_stanza_wrap(&config->cluster, err);

    /* Over plain HTTP too: whoever adds the credentials there would lend us all their rights. */
    return cor_impersonation_add(endpoint->headers, &config->user, err) ||
           cor_stanza_wrap(&config->user, err);
}

void cor_endpoint_release(struct cor_endpoint *endpoint)
{
    free(endpoint->url);
    cor_proxy_release(&endpoint->proxy);
    json_decref(endpoint->headers);
    free(endpoint->request_url);
    curl_slist_free_all(endpoint->detour);
    *endpoint = (struct cor_endpoint){0};
}
