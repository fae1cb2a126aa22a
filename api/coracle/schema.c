/* The AppService's fields, as manifests/crds/appservices.yaml has them. */
#include "coracle/appservice.h"

#include <coracle/names.h>
#include <coracle/quantity.h>
#include <coracle/timestamp.h>

#include <arpa/inet.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* The syntaxes of its strings. */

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

static const struct syntax syntax_absolute_path = {is_absolute_path, "a path that starts with /"};
static const struct syntax syntax_data_key = {is_data_key,
                                              "a file name of letters, digits, '-', '_' and '.'"};
const struct syntax syntax_dns_label = {cor_is_dns_label,
                                        "1 to 63 lower-case letters, digits and inner hyphens"};
const struct syntax syntax_dns_subdomain = {cor_is_dns_subdomain, "a lower-case DNS name"};
static const struct syntax syntax_env_name = {is_env_name, "printable ASCII without '='"};
static const struct syntax syntax_host = {is_host,
                                          "a lower-case DNS name, which may start with '*.'"};
static const struct syntax syntax_identifier = {
    is_identifier, "letters, digits and '_', and not start with a digit"};
static const struct syntax syntax_ip = {is_canonical_ip, "an IP address in canonical form"};
static const struct syntax syntax_label_value = {
    is_filled_label_value, "1 to 63 letters and digits, with '-', '_' or '.' between them"};
static const struct syntax syntax_quantity = {is_quantity, "a quantity such as 500m or 2Gi"};
static const struct syntax syntax_service_name = {
    is_service_name, "lower-case letters, digits and inner hyphens, and start with a letter"};
static const struct syntax syntax_timestamp = {is_timestamp, "a time such as 2026-01-02T03:04:05Z"};

/* Its fields. */

#define TEXT(of) COR_STRING, .syntax = &syntax_##of
#define CHOICE(first, ...)                                                                         \
    COR_STRING, .fallback = (first), .choices = COR_STRINGS(first, __VA_ARGS__)
#define INT32(least) COR_INT, .min = (least), .max = INT32_MAX
#define PORT COR_INT, .min = 1, .max = UINT16_MAX
#define QUANTITY TEXT(quantity), .max = 64, .may_be_int = true
#define SERVICE_NAME TEXT(service_name), .max = 52
#define PATH TEXT(absolute_path), .max = 4096
#define STRING_LIST COR_ARRAY, .each = SCHEMA(COR_STRING)
#define STRING_MAP COR_OBJECT, .each = SCHEMA(COR_STRING)
#define MAPPING(of) COR_OBJECT, .fields = (of)
#define KEYED_LIST(of, most, ...)                                                                  \
    COR_ARRAY, .each = (of), .max = (most), .keys = COR_STRINGS(__VA_ARGS__)

static bool has_one_source(const json_t *from, const char *path, struct cor_error *err)
{
    if (cor_len(from) == 1)
        return true;
    return cor_fail(err, COR_E_INVALID,
                    "'%s' must have exactly one of secretKeyRef and configMapKeyRef", path);
}

static bool has_one_value(const json_t *variable, const char *path, struct cor_error *err)
{
    if (!cor_has(variable, "value") || !cor_has(variable, "valueFrom"))
        return true;
    return cor_fail(err, COR_E_INVALID, "'%s' must not have both value and valueFrom", path);
}

static bool has_one_handler(const json_t *probe, const char *path, struct cor_error *err)
{
    if (cor_has(probe, "httpGet") + cor_has(probe, "tcpSocket") + cor_has(probe, "exec") == 1)
        return true;
    return cor_fail(err, COR_E_INVALID, "'%s' must have exactly one of httpGet, tcpSocket and exec",
                    path);
}

static bool is_free_volume_name(const json_t *name, const char *path, struct cor_error *err)
{
    if (!cor_is(name, APP_SERVICE_FILES_VOLUME))
        return true;
    return cor_fail(err, COR_E_INVALID, "'%s' is taken by the volume of the config files", path);
}

static const struct schema port[] = {
    {"port", PORT, .is_required = true},
    {"targetPort", PORT},
    {"protocol", CHOICE("TCP", "UDP", "SCTP")},
    {"exposure", CHOICE("Inner", "Outer", "Both")},
    {0},
};

static const struct schema route[] = {
    {"name", TEXT(dns_label), .is_required = true},
    {"host", TEXT(host), .max = 253, .is_required = true},
    {"port", PORT, .is_required = true},
    {"path", PATH, .fallback = "/"},
    {"tlsSecretName", TEXT(dns_subdomain)},
    {"ingressClassName", TEXT(dns_subdomain)},
    {"annotations", STRING_MAP},
    {0},
};

static const struct schema endpoint[] = {
    {"ip", TEXT(ip), .is_required = true},
    {"ready", COR_BOOL, .fallback = "true"},
    {0},
};

static const struct schema key_ref[] = {
    {"name", TEXT(dns_subdomain), .is_required = true},
    {"key", TEXT(data_key), .max = 253, .is_required = true},
    {"optional", .type = COR_BOOL},
    {0},
};

static const struct schema value_from[] = {
    {"secretKeyRef", MAPPING(key_ref)},
    {"configMapKeyRef", MAPPING(key_ref)},
    {0},
};

static const struct schema variable[] = {
    {"name", TEXT(env_name), .max = 253, .is_required = true},
    {"value", .type = COR_STRING},
    {"valueFrom", MAPPING(value_from), .rule = has_one_source},
    {0},
};

static const struct schema pull_secret[] = {
    {"name", TEXT(dns_subdomain), .is_required = true},
    {0},
};

static const struct schema amounts[] = {
    {"cpu", QUANTITY},
    {"memory", QUANTITY},
    {0},
};

static const struct schema resources[] = {
    {"requests", MAPPING(amounts)},
    {"limits", MAPPING(amounts)},
    {0},
};

static const struct schema http_get[] = {
    {"port", PORT, .is_required = true},
    {"path", COR_STRING, .min = 1}, /* the server would store "" as "/", which reads as drift */
    {"scheme", COR_STRING, .choices = COR_STRINGS("HTTP", "HTTPS")},
    {0},
};

static const struct schema tcp_socket[] = {
    {"port", PORT, .is_required = true},
    {0},
};

static const struct schema exec[] = {
    {"command", STRING_LIST, .min = 1, .is_required = true},
    {0},
};

static const struct schema probe[] = {
    {"httpGet", MAPPING(http_get)}, {"tcpSocket", MAPPING(tcp_socket)},
    {"exec", MAPPING(exec)},        {"initialDelaySeconds", INT32(0)},
    {"periodSeconds", INT32(1)},    {"timeoutSeconds", INT32(1)},
    {"failureThreshold", INT32(1)}, {0},
};

static const struct schema config_file[] = {
    {"name", TEXT(data_key), .max = 253, .is_required = true},
    {"mountPath", PATH, .is_required = true},
    {"content", COR_STRING, .max = 65536, .is_required = true},
    {0},
};

static const struct schema volume[] = {
    {"name", TEXT(dns_label), .is_required = true, .rule = is_free_volume_name},
    {"mountPath", PATH, .is_required = true},
    {"size", QUANTITY, .is_required = true},
    {"storageClassName", COR_STRING, .max = 253},
    {0},
};

static const struct schema mounted[] = {
    {"name", TEXT(dns_label), .is_required = true, .rule = is_free_volume_name},
    {"mountPath", PATH, .is_required = true},
    {0},
};

static const struct schema dependency[] = {
    {"name", SERVICE_NAME, .is_required = true},
    {"envPrefix", TEXT(identifier), .max = 63},
    {0},
};

static const struct schema spec[] = {
    {"type", CHOICE("Deployment", "StatefulSet", "ThirdParty")},
    {"state", CHOICE("Running", "Stopped")},
    {"replicas", INT32(0), .fallback = "1"},
    {"alias", TEXT(label_value), .max = APP_SERVICE_MAX_ALIAS_LEN},
    {"tenantName", TEXT(label_value)},
    {"version", TEXT(label_value)},
    {"upgradeMethod", CHOICE("Rolling", "OnDelete")},
    {"restartedAt", TEXT(timestamp)},
    {"os", CHOICE("Linux", "Windows")},
    {"ports", KEYED_LIST(SCHEMA(MAPPING(port)), 32, "port", "protocol")},
    {"outerServiceType", CHOICE("ClusterIP", "NodePort", "LoadBalancer")},
    {"routes", KEYED_LIST(SCHEMA(MAPPING(route)), 32, "name")},
    {"endpoints", KEYED_LIST(SCHEMA(MAPPING(endpoint)), 100, "ip")},
    {"exports", KEYED_LIST(SCHEMA(MAPPING(variable), .rule = has_one_value), 128, "name")},
    {"dependencyMode", CHOICE("Direct", "Mesh")},
    {"image", COR_STRING, .min = 1},
    {"command", STRING_LIST},
    {"args", STRING_LIST},
    {"imagePullSecrets", COR_ARRAY, .each = SCHEMA(MAPPING(pull_secret))},
    {"serviceAccountName", TEXT(dns_subdomain)},
    {"nodeSelector", STRING_MAP},
    {"env", KEYED_LIST(SCHEMA(MAPPING(variable), .rule = has_one_value), 128, "name")},
    {"resources", MAPPING(resources)},
    {"readinessProbe", MAPPING(probe), .rule = has_one_handler},
    {"livenessProbe", MAPPING(probe), .rule = has_one_handler},
    {"configFiles", KEYED_LIST(SCHEMA(MAPPING(config_file)), 8, "name")},
    {"storage", KEYED_LIST(SCHEMA(MAPPING(volume)), 8, "name")},
    {"dependencies", KEYED_LIST(SCHEMA(MAPPING(dependency)), 32, "name")},
    {"extensions", STRING_MAP},
    {"envFrom", COR_ARRAY, .each = SCHEMA(COR_OBJECT, .is_open = true)},
    {"volumes", KEYED_LIST(SCHEMA(MAPPING(mounted), .is_open = true), 32, "name")},
    {"podSecurity", COR_STRING, .choices = COR_STRINGS("Restricted")},
    {"runAsUser", INT32(0)},
    {"podTemplate", COR_OBJECT, .is_open = true},
    {0},
};

static const struct schema metadata[] = {
    {"name", SERVICE_NAME, .is_required = true},
    {0},
};

static const struct schema service[] = {
    {"apiVersion", .type = COR_STRING},
    {"kind", .type = COR_STRING},
    {"metadata", MAPPING(metadata), .is_open = true, .is_required = true},
    {"spec", MAPPING(spec), .is_required = true},
    {"status", COR_OBJECT, .is_open = true},
    {0},
};

const struct schema app_service_schema = {.type = COR_OBJECT, .fields = service};
