#include "client/endpoint.h"

#include "base/text.h"
#include "client/pem.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static char *url_part_new(CURLU *url, CURLUPart part)
{
    char *text = NULL;
    curl_url_get(url, part, &text, 0);
    char *copy = cor_str_copy(text ?: "");
    curl_free(text);
    return copy;
}

static bool is_loopback(const char *host)
{
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return strcasecmp(host, "localhost") == 0 || cor_str_equal(host, "[::1]");
}

static bool adopt_url(struct cor_endpoint *endpoint, CURLU *url, struct cor_error *err)
{
    static const CURLUPart dropped[] = {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY,
                                        CURLUPART_FRAGMENT};
    for (size_t i = 0; i < COR_COUNT(dropped); i++)
        curl_url_set(url, dropped[i], NULL, 0);

    endpoint->url = url_part_new(url, CURLUPART_URL);
    while (cor_ends_with(endpoint->url, "/"))
        endpoint->url[strlen(endpoint->url) - 1] = '\0';
    endpoint->is_https = cor_starts_with(endpoint->url, "https:");

    cor_auto_free char *host = url_part_new(url, CURLUPART_HOST);
    endpoint->wants_gzip &= !is_loopback(host);
    return endpoint->is_https || cor_starts_with(endpoint->url, "http:") ||
           cor_fail(err, COR_E_INVALID, "'server' must be an https or http URL");
}

/* An error does not quote the URL, which may hold a password. */
static bool parse_server(struct cor_endpoint *endpoint, const char *server, bool implies_tls,
                         struct cor_error *err)
{
    const char *scheme = implies_tls ? "https://" : "http://";
    cor_auto_free char *text = cor_format("%s%s", strstr(server, "://") ? "" : scheme, server);
    CURLU *url = curl_url();
    CURLUcode code = curl_url_set(url, CURLUPART_URL, text, CURLU_NON_SUPPORT_SCHEME);
    bool ok = code == CURLUE_OK ? adopt_url(endpoint, url, err)
                                : cor_fail(err, COR_E_INVALID, "'server' is not a URL: %s",
                                           curl_url_strerror(code));
    curl_url_cleanup(url);
    return ok;
}

static bool load_address(struct cor_endpoint *endpoint, const struct cor_kubeconfig *config,
                         struct cor_error *err)
{
    const struct cor_stanza *cluster = &config->cluster;
    const char *server = cor_stanza_str(cluster, "server");
    if (!server)
        return cor_fail(err, COR_E_INVALID, "'server' is not set");

    endpoint->is_insecure = cor_get_bool(cluster->fields, false, "insecure-skip-tls-verify");
    endpoint->wants_gzip = !cor_get_bool(cluster->fields, false, "disable-compression");
    bool has_authority = cor_pem_is_set(cluster, "certificate-authority");
    if (has_authority && endpoint->is_insecure)
        return cor_fail(
            err, COR_E_INVALID,
            "a certificate authority and 'insecure-skip-tls-verify' exclude each other");

    bool implies_tls = has_authority || endpoint->is_insecure ||
                       cor_pem_is_set(&config->user, "client-certificate");
    return parse_server(endpoint, server, implies_tls, err);
}

static bool load_identity(struct cor_endpoint *endpoint, const struct cor_stanza *user,
                          struct cor_error *err)
{
    if (!cor_pem_is_set(user, "client-certificate"))
        return true;
    if (!cor_pem_is_set(user, "client-key"))
        return cor_fail(err, COR_E_INVALID,
                        "a client certificate needs 'client-key' or 'client-key-data'");
    return cor_pem_load_certificates(&endpoint->certificate, user, "client-certificate", err) &&
           cor_pem_load_key(&endpoint->key, user, "client-key", &endpoint->certificate, err);
}

bool cor_endpoint_load(struct cor_endpoint *endpoint, const struct cor_kubeconfig *config,
                       struct cor_error *err)
{
    const struct cor_stanza *cluster = &config->cluster;
    if (!load_address(endpoint, config, err))
        return cor_stanza_wrap(cluster, err);
    if (!endpoint->is_https)
        return true;
    if (cor_pem_is_set(cluster, "certificate-authority") &&
        !cor_pem_load_certificates(&endpoint->authority, cluster, "certificate-authority", err))
        return cor_stanza_wrap(cluster, err);
    return load_identity(endpoint, &config->user, err) || cor_stanza_wrap(&config->user, err);
}

void cor_endpoint_release(struct cor_endpoint *endpoint)
{
    free(endpoint->url);
    cor_buf_release(&endpoint->authority);
    cor_buf_release(&endpoint->certificate);
    cor_buf_release(&endpoint->key);
    *endpoint = (struct cor_endpoint){0};
}
