#include "client/proxy.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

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

static bool parse(struct cor_proxy *proxy, const char *text, const char *source,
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
        return parse(proxy, configured, "proxy-url", err);

    bool is_https = cor_str_equal(server->scheme, "https");
    const char *variable = is_https ? "HTTPS_PROXY" : "HTTP_PROXY";
    if (!cor_env(variable))
        variable = is_https ? "https_proxy" : "http_proxy";
    return !cor_env(variable) || is_exempt(server) ||
           parse(proxy, cor_env(variable), variable, err);
}

void cor_proxy_release(struct cor_proxy *proxy)
{
    free(proxy->url);
    free(proxy->name);
    *proxy = (struct cor_proxy){0};
}
