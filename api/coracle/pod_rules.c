#include "coracle/pod_rules.h"

#include "coracle/appservice.h"
#include "meta/values.h"

#include <coracle/names.h>
#include <coracle/quantity.h>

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
    for (const char *const *list = COR_STRINGS("storage", "configFiles"); *list; list++) {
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

bool app_service_check_pod(const json_t *service, struct cor_error *err)
{
    const json_t *spec = cor_get(service, "spec");
    return check_resources(service, err) && check_mount_paths(spec, err) &&
           check_node_selector(spec, err);
}
