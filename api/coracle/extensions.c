#include "coracle/extensions.h"

#include "coracle/appservice.h"
#include "coracle/syntax.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

static const struct syntax *syntax_of(const char *key)
{
    static const struct syntax millis = {is_millis, "a positive whole number of millicores"};
    static const struct syntax boolean = {is_boolean, "true or false"};
    static const struct {
        const char *key;
        const struct syntax *syntax;
    } known[] = {
        {"cpulimit", &millis},
        {"cpurequest", &millis},
        {"hostname", &syntax_dns_label},
        {"hostnetwork", &boolean},
        {"schedulername", &syntax_dns_subdomain},
        {"selectnode", &syntax_dns_subdomain},
        {"shcedulername", &syntax_dns_subdomain}, /* as Rainbond spells it */
        {"startup_sequence", &boolean},
    };
    for (size_t i = 0; i < COR_COUNT(known); i++) {
        if (cor_str_equal(key, known[i].key))
            return known[i].syntax;
    }
    return NULL;
}

bool app_service_check_extensions(const json_t *extensions, struct cor_error *err)
{
    cor_each_member (key, value, extensions) {
        const struct syntax *syntax = syntax_of(key);
        if (!syntax)
            return cor_fail(err, COR_E_INVALID, "'spec.extensions[%s]' is not a known extension",
                            key);
        if (!syntax->accepts(cor_get_str_or(value, "")))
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
