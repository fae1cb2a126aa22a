#include "coracle/syntax.h"

#include <coracle/names.h>
#include <coracle/quantity.h>
#include <coracle/timestamp.h>

#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static bool is_made_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

static bool is_absolute_path(const char *text)
{
    return *text == '/';
}

static bool is_data_key(const char *text)
{
    return is_made_of(text, WORD ".-") && strcmp(text, ".") != 0 && strncmp(text, "..", 2) != 0;
}

static bool is_env_name(const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '=')
        end++;
    return end != text && !*end;
}

static bool is_host(const char *text)
{
    return cor_is_dns_subdomain(strncmp(text, "*.", 2) == 0 ? text + 2 : text);
}

static bool is_identifier(const char *text)
{
    return is_made_of(text, WORD) && !isdigit((unsigned char)*text);
}

static bool is_canonical_ipv6(const char *text)
{
    struct in6_addr address;
    if (inet_pton(AF_INET6, text, &address) != 1 || IN6_IS_ADDR_V4MAPPED(&address))
        return false;

    /* inet_ntop() would write ::102:304 in the obsolete form ::1.2.3.4. */
    char canonical[INET6_ADDRSTRLEN];
    const uint8_t *bytes = address.s6_addr;
    if (IN6_IS_ADDR_V4COMPAT(&address) && (bytes[12] || bytes[13]))
        snprintf(canonical, sizeof canonical, "::%x:%x", bytes[12] * 256U + bytes[13],
                 bytes[14] * 256U + bytes[15]);
    else
        inet_ntop(AF_INET6, &address, canonical, sizeof canonical);
    return strcmp(text, canonical) == 0;
}

static bool is_canonical_ip(const char *text)
{
    struct in_addr address;
    return inet_pton(AF_INET, text, &address) == 1 || is_canonical_ipv6(text);
}

static bool is_filled_label_value(const char *text)
{
    return *text && cor_is_label_value(text);
}

static bool is_quantity(const char *text)
{
    json_auto_t *json = cor_str_new(text);
    struct cor_quantity quantity;
    struct cor_error ignored;
    return *text != '-' && cor_quantity_parse(json, &quantity, &ignored);
}

static bool is_service_name(const char *text)
{
    return cor_is_dns_label(text) && !isdigit((unsigned char)*text);
}

static bool is_timestamp(const char *text)
{
    int64_t seconds;
    return cor_timestamp_parse(text, &seconds);
}

const struct syntax syntax_absolute_path = {is_absolute_path, "a path that starts with /"};
const struct syntax syntax_data_key = {is_data_key,
                                       "a file name of letters, digits, '-', '_' and '.'"};
const struct syntax syntax_dns_label = {cor_is_dns_label,
                                        "1 to 63 lower-case letters, digits and inner hyphens"};
const struct syntax syntax_dns_subdomain = {cor_is_dns_subdomain, "a lower-case DNS name"};
const struct syntax syntax_env_name = {is_env_name, "printable ASCII without '='"};
const struct syntax syntax_host = {is_host, "a lower-case DNS name, which may start with '*.'"};
const struct syntax syntax_identifier = {is_identifier,
                                         "letters, digits and '_', and not start with a digit"};
const struct syntax syntax_ip = {is_canonical_ip, "an IP address in canonical form"};
const struct syntax syntax_label_value = {
    is_filled_label_value, "1 to 63 letters and digits, with '-', '_' or '.' between them"};
const struct syntax syntax_quantity = {is_quantity, "a quantity such as 500m or 2Gi"};
const struct syntax syntax_service_name = {
    is_service_name, "lower-case letters, digits and inner hyphens, and start with a letter"};
const struct syntax syntax_timestamp = {is_timestamp, "a time such as 2026-01-02T03:04:05Z"};
