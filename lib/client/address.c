#include "client/address.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

enum {
    IPV4_BITS = 32,
    IPV6_BITS = 128,
};

static char *part_new(CURLU *url, CURLUPart part)
{
    char *text = NULL;
    curl_url_get(url, part, &text, 0);
    char *copy = cor_str_copy(text ?: "");
    curl_free(text);
    return copy;
}

static const char *default_port(const char *scheme)
{
    if (cor_starts_with(scheme, "socks"))
        return "1080";
    return cor_str_equal(scheme, "https") ? "443" : "80";
}

static void adopt(struct cor_address *address, CURLU *url)
{
    cor_auto_free char *user = part_new(url, CURLUPART_USER);
    cor_auto_free char *password = part_new(url, CURLUPART_PASSWORD);
    cor_auto_free char *port = part_new(url, CURLUPART_PORT);
    address->scheme = part_new(url, CURLUPART_SCHEME);
    address->login = *user || *password ? cor_format("%s:%s@", user, password) : cor_str_copy("");
    address->host = part_new(url, CURLUPART_HOST);
    address->port = cor_str_copy(*port ? port : default_port(address->scheme));
    address->authority = cor_format("%s%s%s", address->host, *port ? ":" : "", port);
    address->query = part_new(url, CURLUPART_QUERY);
    address->exact_path = part_new(url, CURLUPART_PATH);
    address->path = cor_str_copy(address->exact_path);
    while (cor_ends_with(address->path, "/"))
        address->path[strlen(address->path) - 1] = '\0';
}

bool cor_address_parse(struct cor_address *address, const char *text, const char *scheme,
                       struct cor_error *err)
{
    cor_auto_free char *whole =
        strstr(text, "://") ? cor_str_copy(text) : cor_format("%s://%s", scheme, text);
    CURLU *url = curl_url();
    CURLUcode code = curl_url_set(url, CURLUPART_URL, whole, CURLU_NON_SUPPORT_SCHEME);
    if (code == CURLUE_OK)
        adopt(address, url);
    curl_url_cleanup(url);
    return code == CURLUE_OK || cor_fail(err, COR_E_INVALID, "%s", curl_url_strerror(code));
}

void cor_address_release(struct cor_address *address)
{
    free(address->scheme);
    free(address->login);
    free(address->host);
    free(address->port);
    free(address->authority);
    free(address->path);
    free(address->exact_path);
    free(address->query);
    *address = (struct cor_address){0};
}

bool cor_address_is_loopback(const struct cor_address *address)
{
    struct cor_ip ip;
    if (cor_ip_parse(&ip, address->host))
        return cor_ip_is_in(&ip, "127.0.0.0/8") || cor_ip_is_in(&ip, "::1/128");
    return strcasecmp(address->host, "localhost") == 0;
}

bool cor_ip_parse(struct cor_ip *ip, const char *text)
{
    bool has_brackets = cor_starts_with(text, "[") && cor_ends_with(text, "]");
    cor_auto_free char *ipv6 = has_brackets
                                   ? cor_format("%.*s", (int)strlen(text) - 2, text + 1)
                                   : cor_format("%s%s", strchr(text, ':') ? "" : "::ffff:", text);

    /* "::ffff:" before a name such as "cafe" would make an address of it. */
    return strpbrk(text, ".:") && inet_pton(AF_INET6, ipv6, ip->bytes) == 1;
}

static bool bit_of(const struct cor_ip *ip, size_t index)
{
    return ip->bytes[index / 8] & (0x80 >> index % 8);
}

bool cor_ip_is_in(const struct cor_ip *ip, const char *range)
{
    cor_auto_free char *first = cor_str_copy(range);
    char *length = first;
    strsep(&length, "/");
    struct cor_ip base;
    if (!length || !isdigit((unsigned char)*length) || !cor_ip_parse(&base, first))
        return false;

    char *end;
    size_t bits = strtoul(length, &end, 10);
    size_t most_bits = strchr(first, ':') ? IPV6_BITS : IPV4_BITS;
    if (*end || bits > most_bits)
        return false;
    for (size_t i = 0; i < IPV6_BITS - most_bits + bits; i++) {
        if (bit_of(ip, i) != bit_of(&base, i))
            return false;
    }
    return true;
}
