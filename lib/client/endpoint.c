#include "client/endpoint.h"

#include "base/text.h"
#include "client/certificates.h"

#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

/* Proxies. */

/* "a.test" stands for that name and those under it; ".a.test" and "*.a.test" for those under it. */
static bool is_in_domain(const char *host, const char *domain)
{
    if (cor_starts_with(domain, "*."))
        domain++;
    size_t host_len = strlen(host);
    size_t len = strlen(domain);
    if (len == 0 || len > host_len || strcasecmp(host + host_len - len, domain) != 0)
        return false;
    return *domain == '.' || len == host_len || host[host_len - len - 1] == '.';
}

/* Cuts ":port" off `entry` and returns the port, or "". A bare IPv6 address has none. */
static const char *cut_port(char *entry)
{
    char *colon = strrchr(entry, ':');
    if (!colon || (colon != strchr(entry, ':') && colon[-1] != ']'))
        return "";
    *colon = '\0';
    return colon + 1;
}

static bool entry_matches(char *entry, const struct cor_address *server)
{
    struct cor_ip ip;
    bool is_ip = cor_ip_parse(&ip, server->host);
    if (cor_str_equal(entry, "*") || (is_ip && cor_ip_is_in(&ip, entry)))
        return true;

    const char *port = cut_port(entry);
    if (*port && !cor_str_equal(port, server->port))
        return false;
    if (!is_ip)
        return is_in_domain(server->host, entry);
    struct cor_ip listed;
    return cor_ip_parse(&listed, entry) && memcmp(&ip, &listed, sizeof ip) == 0;
}

static bool is_exempt(const struct cor_address *server)
{
    cor_auto_free char *list = cor_str_copy(cor_env("NO_PROXY") ?: cor_env("no_proxy"));
    for (char *rest = list, *entry; (entry = strsep(&rest, ", \t\r\n"));) {
        if (entry_matches(entry, server))
            return true;
    }
    return cor_address_is_loopback(server);
}

static bool parse_proxy(struct cor_proxy *proxy, const char *text, const char *source,
                        struct cor_error *err)
{
    cor_auto_address address = {0};
    if (!cor_address_parse(&address, text, "http", err))
        return cor_wrap(err, "'%s' is not a URL", source);
    if (!cor_is_among(address.scheme, COR_STRINGS("http", "https", "socks5", "socks5h")))
        return cor_fail(err, COR_E_INVALID, "'%s' must be an http, https or socks5 URL", source);

    /* The "h" leaves names for the proxy to resolve: they may mean nothing on this side. */
    const char *scheme = cor_starts_with(address.scheme, "socks") ? "socks5h" : address.scheme;
    proxy->url = cor_format("%s://%s%s:%s", scheme, address.login, address.host, address.port);
    proxy->name = cor_format("%s://%s:%s", address.scheme, address.host, address.port);
    return true;
}

bool cor_proxy_choose(struct cor_proxy *proxy, const char *configured,
                      const struct cor_address *server, struct cor_error *err)
{
    if (configured)
        return parse_proxy(proxy, configured, "proxy-url", err);

    bool is_https = cor_str_equal(server->scheme, "https");
    const char *variable = is_https ? "HTTPS_PROXY" : "HTTP_PROXY";
    if (!cor_env(variable))
        variable = is_https ? "https_proxy" : "http_proxy";
    return !cor_env(variable) || is_exempt(server) ||
           parse_proxy(proxy, cor_env(variable), variable, err);
}

/* Impersonation: the headers that ask the server to treat our requests as another user's. */

static bool add_header(json_t *headers, const char *name, const json_t *value, const char *field,
                       struct cor_error *err)
{
    /* libcurl leaves a blank header out, which would leave us with our own rights. */
    const char *text = cor_as_str(value);
    if (!text || !text[strspn(text, " ")])
        return cor_fail(err, COR_E_INVALID, "'%s' holds a blank value, or one that is no string",
                        field);
    if (cor_has_control(text, strlen(text)))
        return cor_fail(err, COR_E_INVALID, "'%s' holds a line break or another control character",
                        field);

    cor_auto_free char *line = cor_format("Impersonate-%s: %s", name, text);
    cor_push(headers, cor_str_new(line));
    return true;
}

static bool add_one(json_t *headers, const char *name, const struct cor_stanza *user,
                    const char *field, struct cor_error *err)
{
    return !cor_stanza_str(user, field) ||
           add_header(headers, name, cor_get(user->fields, field), field, err);
}

static bool add_each(json_t *headers, const char *name, const json_t *values, const char *field,
                     struct cor_error *err)
{
    if (cor_get(values) && !cor_as_array(values))
        return cor_fail(err, COR_E_INVALID, "'%s' must hold lists of strings", field);
    cor_each (value, values) {
        if (!add_header(headers, name, value, field, err))
            return false;
    }
    return true;
}

static bool add_extras(json_t *headers, const json_t *extras, struct cor_error *err)
{
    cor_each_member (key, values, extras) {
        cor_auto_buf name = {0};
        cor_buf_add_str(&name, "Extra-");
        cor_buf_add_percent_encoded(&name, key);
        if (!add_each(headers, name.data, values, "as-user-extra", err))
            return false;
    }
    return true;
}

static bool add_impersonation(json_t *headers, const struct cor_stanza *user, struct cor_error *err)
{
    const json_t *groups = cor_get(user->fields, "as-groups");
    const json_t *extras = cor_get(user->fields, "as-user-extra");
    bool has_details = cor_stanza_str(user, "as-uid") || cor_len(groups) + cor_len(extras) > 0;
    if (has_details && !cor_stanza_str(user, "as"))
        return cor_fail(err, COR_E_INVALID, "'as-uid', 'as-groups' and 'as-user-extra' need 'as'");

    return add_one(headers, "User", user, "as", err) &&
           add_one(headers, "Uid", user, "as-uid", err) &&
           add_each(headers, "Group", groups, "as-groups", err) && add_extras(headers, extras, err);
}

/* The server. */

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

    cor_auto_free char *connect_to = cor_format("::%s:%s", server->host, server->port);
    cor_auto_free char *header = cor_format("Host: %s", server->authority);
    endpoint->request_url = cor_format("https://%s:%s%s", host, server->port, server->path);
    endpoint->connect_to = curl_slist_append(NULL, connect_to);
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

    /*
     * Over plain HTTP we send no credentials, but still impersonate: something like `kubectl proxy`
     * adds its own credentials there, and we would otherwise act with all of its rights.
     */
    return add_impersonation(endpoint->headers, &config->user, err) ||
           cor_stanza_wrap(&config->user, err);
}

void cor_endpoint_release(struct cor_endpoint *endpoint)
{
    free(endpoint->url);
    free(endpoint->proxy.url);
    free(endpoint->proxy.name);
    json_decref(endpoint->headers);
    free(endpoint->request_url);
    curl_slist_free_all(endpoint->connect_to);
    *endpoint = (struct cor_endpoint){0};
}
