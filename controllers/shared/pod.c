#include "shared/pod.h"

#include <coracle/quantity.h>

#include <string.h>

static const char *const *const status_lists =
    COR_STRINGS("initContainerStatuses", "containerStatuses");

const char *pod_phase(const json_t *pod)
{
    return cor_get_str_or(pod, "", "status", "phase");
}

bool pod_has_ended(const json_t *pod)
{
    return cor_is_among(pod_phase(pod), COR_STRINGS("Succeeded", "Failed"));
}

bool pod_is_active(const json_t *pod)
{
    return cor_pod_is_live(pod) && !cor_is_deleting(pod);
}

int64_t pod_restarts(const json_t *pod)
{
    int64_t restarts = 0;
    for (const char *const *list = status_lists; *list; list++) {
        cor_each (container, cor_get(pod, "status", *list)) {
            int64_t count = cor_get_int(container, 0, "restartCount");
            restarts += count > 0 && count <= INT32_MAX ? count : 0;
        }
    }
    return restarts;
}

bool pod_runs_init_container(const json_t *pod, const char *name_prefix)
{
    cor_each (container, cor_get(pod, "status", "initContainerStatuses")) {
        const char *name = cor_get_str_or(container, "", "name");
        if (cor_has(container, "state", "running") &&
            strncmp(name, name_prefix, strlen(name_prefix)) == 0)
            return true;
    }
    return false;
}

bool pod_is_unschedulable(const json_t *pod)
{
    const json_t *scheduled = cor_condition_of(pod, "PodScheduled");
    return cor_is(scheduled, "False", "status") && cor_is(scheduled, "Unschedulable", "reason");
}

char *pod_failure_new(const json_t *pod)
{
    if (cor_pod_is_ready(pod) || !pod_is_active(pod))
        return NULL;
    if (pod_is_unschedulable(pod))
        return cor_str_copy("Unschedulable");

    const json_t *container = cor_pod_failing_container(pod);
    if (!container)
        return NULL;
    const char *name = cor_get_str_or(container, "", "name");
    long long code = cor_get_int(container, 0, "state", "terminated", "exitCode")
                         ?: cor_get_int(container, 0, "lastState", "terminated", "exitCode");
    const char *reason = cor_get_str_or(container, "", "state", "waiting", "reason");
    return code ? cor_format("container '%s' exited with code %lld", name, code)
                : cor_format("container '%s' is in %s", name, reason);
}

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

struct resources pod_resources(const json_t *pod)
{
    return (struct resources){
        pod_figure(pod, (struct figure){"requests", "cpu", cor_quantity_millis}),
        pod_figure(pod, (struct figure){"limits", "cpu", cor_quantity_millis}),
        pod_figure(pod, (struct figure){"requests", "memory", cor_quantity_units}),
        pod_figure(pod, (struct figure){"limits", "memory", cor_quantity_units}),
    };
}

bool pod_resources_are_alike(const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"containers", "initContainers", "resources", "overhead"};
    const json_t *a_spec = cor_get(a, "spec");
    const json_t *b_spec = cor_get(b, "spec");
    for (size_t i = 0; i < COR_COUNT(keys); i++) {
        if (!cor_equal(cor_get(a_spec, keys[i]), cor_get(b_spec, keys[i])))
            return false;
    }
    return true;
}

void resources_add(struct resources *total, struct resources more)
{
    total->cpu_request_millis = sum(total->cpu_request_millis, more.cpu_request_millis);
    total->cpu_limit_millis = sum(total->cpu_limit_millis, more.cpu_limit_millis);
    total->memory_request_bytes = sum(total->memory_request_bytes, more.memory_request_bytes);
    total->memory_limit_bytes = sum(total->memory_limit_bytes, more.memory_limit_bytes);
}
