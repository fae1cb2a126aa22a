#include "core/resources.h"

#include <coracle/quantity.h>

struct figure {
    const char *bound; /* "requests" or "limits" */
    const char *resource;
    int64_t (*round)(struct cor_quantity quantity);
};

static int64_t sum(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t amount(const json_t *value, struct figure figure)
{
    struct cor_quantity quantity = {0};
    struct cor_error err;
    if (value)
        cor_quantity_parse(value, &quantity, &err); /* malformed is 0, and too large saturates */
    return larger(figure.round(quantity), 0);
}

/* `holder` is a container or a pod's spec. */
static const json_t *declared(const json_t *holder, struct figure figure)
{
    return cor_get(holder, "resources", figure.bound, figure.resource);
}

/* Init containers run one at a time, each beside the sidecars that were started before it. */
static int64_t containers_peak(const json_t *spec, struct figure figure)
{
    int64_t running = 0;
    int64_t init_peak = 0;
    cor_each (container, cor_get(spec, "initContainers")) {
        int64_t with_sidecars = sum(running, amount(declared(container, figure), figure));
        if (cor_is(container, "Always", "restartPolicy"))
            running = with_sidecars;
        else
            init_peak = larger(init_peak, with_sidecars);
    }
    cor_each (container, cor_get(spec, "containers"))
        running = sum(running, amount(declared(container, figure), figure));
    return larger(running, init_peak);
}

static int64_t pod_figure(const json_t *pod, struct figure figure)
{
    const json_t *spec = cor_get(pod, "spec");
    const json_t *pod_level = declared(spec, figure);
    int64_t own = pod_level ? amount(pod_level, figure) : containers_peak(spec, figure);

    bool is_unlimited = own == 0 && cor_str_equal(figure.bound, "limits");
    return is_unlimited ? 0 : sum(own, amount(cor_get(spec, "overhead", figure.resource), figure));
}

struct cor_resources cor_pod_resources(const json_t *pod)
{
    return (struct cor_resources){
        pod_figure(pod, (struct figure){"requests", "cpu", cor_quantity_millis}),
        pod_figure(pod, (struct figure){"limits", "cpu", cor_quantity_millis}),
        pod_figure(pod, (struct figure){"requests", "memory", cor_quantity_units}),
        pod_figure(pod, (struct figure){"limits", "memory", cor_quantity_units}),
    };
}

void cor_resources_add(struct cor_resources *total, struct cor_resources more)
{
    total->cpu_request_millis = sum(total->cpu_request_millis, more.cpu_request_millis);
    total->cpu_limit_millis = sum(total->cpu_limit_millis, more.cpu_limit_millis);
    total->memory_request_bytes = sum(total->memory_request_bytes, more.memory_request_bytes);
    total->memory_limit_bytes = sum(total->memory_limit_bytes, more.memory_limit_bytes);
}
