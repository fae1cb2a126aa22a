/* What makes an AppService valid, beyond what its CRD can say. */
#include "coracle/appservice.h"

#include "meta/crd.h"
#include "meta/values.h"

#include <coracle/names.h>
#include <coracle/quantity.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* `spec.extensions`. */

/* 0 unless `text` is a positive 32-bit integer. */
static int64_t millis_of(const char *text)
{
    if (!text || text[strspn(text, "0123456789")])
        return 0;
    int64_t millis = strtoll(text, NULL, 10);
    return millis <= INT32_MAX ? millis : 0;
}

static bool is_millis(const char *text)
{
    return millis_of(text) > 0;
}

static bool is_true(const char *text)
{
    return text && strcasecmp(text, "true") == 0;
}

static bool is_boolean(const char *text)
{
    return is_true(text) || strcasecmp(text, "false") == 0;
}

/* `name` completes the sentence "it must be". */
struct syntax {
    bool (*accepts)(const char *text);
    const char *name;
};

/* NULL for an extension that may have any value. */
static const struct syntax *syntax_of(const char *key)
{
    static const struct syntax dns_label = {cor_is_dns_label,
                                            "1 to 63 lower-case letters, digits and inner hyphens"};
    static const struct syntax dns_name = {cor_is_dns_subdomain, "a lower-case DNS name"};
    static const struct syntax millis = {is_millis, "a positive whole number of millicores"};
    static const struct syntax boolean = {is_boolean, "true or false"};
    static const struct {
        const char *key;
        const struct syntax *syntax;
    } known[] = {
        {"cpulimit", &millis},          {"cpurequest", &millis},      {"hostname", &dns_label},
        {"hostnetwork", &boolean},      {"schedulername", &dns_name}, {"selectnode", &dns_name},
        {"shcedulername", &dns_name}, /* as Rainbond spells it */
        {"startup_sequence", &boolean},
    };
    for (size_t i = 0; i < COR_COUNT(known); i++) {
        if (cor_str_equal(key, known[i].key))
            return known[i].syntax;
    }
    return NULL;
}

static bool check_extensions(const json_t *extensions, struct cor_error *err)
{
    cor_each_member (key, value, extensions) {
        const struct syntax *syntax = syntax_of(key);
        if (syntax && !syntax->accepts(cor_get_str_or(value, "")))
            return cor_fail(err, COR_E_INVALID, "'spec.extensions[%s]' must be %s", key,
                            syntax->name);
    }
    return true;
}

struct app_service_extensions app_service_extensions(const json_t *service)
{
    const json_t *set = cor_get(service, "spec", "extensions");
    return (struct app_service_extensions){
        .hostname = cor_get_str(set, "hostname"),
        .node_name = cor_get_str(set, "selectnode"),
        .scheduler_name = cor_get_str(set, "schedulername") ?: cor_get_str(set, "shcedulername"),
        .cpu_request_millis = millis_of(cor_get_str(set, "cpurequest")),
        .cpu_limit_millis = millis_of(cor_get_str(set, "cpulimit")),
        .host_network = is_true(cor_get_str(set, "hostnetwork")),
        .startup_sequence = is_true(cor_get_str(set, "startup_sequence")),
    };
}

/*
 * What the CRD lets through, but the server would refuse in a pod. An older server does not check a
 * StatefulSet for these, so an OnDelete upgrade would delete the old pods and get no new ones.
 */

/* The CRD's pattern lets a quantity have any exponent. */
static bool is_too_large(const json_t *value)
{
    struct cor_quantity quantity;
    struct cor_error ignored;
    return value && !cor_quantity_parse(value, &quantity, &ignored);
}

static bool check_sizes(const json_t *spec, struct cor_error *err)
{
    cor_each_member (side, amounts, cor_get(spec, "resources")) {
        cor_each_member (name, amount, amounts) {
            if (is_too_large(amount))
                return cor_fail(err, COR_E_INVALID,
                                "'spec.resources.%s.%s' must be a quantity that fits 64 bits", side,
                                name);
        }
    }
    cor_each (volume, cor_get(spec, "storage")) {
        if (is_too_large(cor_get(volume, "size")))
            return cor_fail(err, COR_E_INVALID,
                            "'spec.storage[%zu].size' must be a quantity that fits 64 bits",
                            cor_index_of(volume));
    }
    return true;
}

static int64_t millis_or(const json_t *value, int64_t fallback)
{
    struct cor_quantity quantity;
    struct cor_error ignored;
    return value && cor_quantity_parse(value, &quantity, &ignored) ? cor_quantity_millis(quantity)
                                                                   : fallback;
}

/* An override is in thousandths, and 0 if there is none. */
static bool exceeds_limit(const json_t *resources, const char *name, int64_t request_override,
                          int64_t limit_override)
{
    int64_t request = request_override ?: millis_or(cor_get(resources, "requests", name), 0);
    int64_t limit = limit_override ?: millis_or(cor_get(resources, "limits", name), INT64_MAX);
    return request > limit;
}

static bool check_resources(const json_t *service, struct cor_error *err)
{
    const json_t *resources = cor_get(service, "spec", "resources");
    struct app_service_extensions set = app_service_extensions(service);
    const char *field = NULL;
    if (exceeds_limit(resources, "cpu", set.cpu_request_millis, set.cpu_limit_millis))
        field = set.cpu_request_millis ? "extensions[cpurequest]" : "resources.requests.cpu";
    else if (exceeds_limit(resources, "memory", 0, 0))
        field = "resources.requests.memory";
    return !field || cor_fail(err, COR_E_INVALID, "'spec.%s' must not be above the limit", field);
}

static bool check_mount_paths(const json_t *spec, struct cor_error *err)
{
    json_auto_t *used = cor_object_new();
    for (const char *const *list = COR_STRINGS("storage", "configFiles", "volumes"); *list;
         list++) {
        cor_each (entry, cor_get(spec, *list)) {
            if (!meta_add_key(used, cor_get_str(entry, "mountPath")))
                return cor_fail(err, COR_E_INVALID, "'spec.%s[%zu].mountPath' is already in use",
                                *list, cor_index_of(entry));
        }
    }
    return true;
}

static bool check_node_selector(const json_t *spec, struct cor_error *err)
{
    cor_each_member (key, value, cor_get(spec, "nodeSelector")) {
        if (!cor_is_label_key(key) || !cor_is_label_value(cor_as_str(value)))
            return cor_fail(err, COR_E_INVALID, "'spec.nodeSelector[%s]' must be a valid label",
                            key);
    }
    return true;
}

bool app_service_validate(const json_t *service, struct cor_error *err)
{
    json_auto_t *stored = crd_validated_new(&kind_app_service, service, err);
    const json_t *spec = cor_get(stored, "spec");
    return stored && check_extensions(cor_get(spec, "extensions"), err) && check_sizes(spec, err) &&
           check_resources(stored, err) && check_mount_paths(spec, err) &&
           check_node_selector(spec, err);
}
