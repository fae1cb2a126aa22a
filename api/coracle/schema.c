#include "coracle/schema.h"

#include "coracle/appservice.h"
#include "coracle/syntax.h"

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
