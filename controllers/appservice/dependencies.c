#include "appservice/internal.h"

enum {
    /* Every member tells of its cycle, so full lists would grow with the square of its size. */
    NAMED_MEMBER_LIMIT = 16
};

bool asvc_has_dependencies(const struct asvc *service)
{
    return cor_len(cor_get(service->spec, "dependencies")) > 0;
}

const json_t *asvc_dependency(const struct asvc *service, const json_t *entry)
{
    return cor_get(service->dependencies, cor_get_str(entry, "name"));
}

const char *asvc_missing_dependency(const struct asvc *service)
{
    cor_each (entry, cor_get(service->spec, "dependencies")) {
        if (!asvc_dependency(service, entry))
            return cor_get_str(entry, "name");
    }
    return NULL;
}

/* Going by its status, a pod's change reaches dependants only when it changes the count. */
static bool is_up(const json_t *dependency)
{
    return cor_get_int(dependency, 0, "status", "readyReplicas") > 0;
}

const char *asvc_awaited_dependency(const struct asvc *service)
{
    cor_each (entry, cor_get(service->spec, "dependencies")) {
        const char *name = cor_get_str(entry, "name");
        if (!is_up(asvc_dependency(service, entry)) && !cor_has(service->cycle, name))
            return name;
    }
    return NULL;
}

static void describe_cycle(const json_t *cycle, struct cor_buf *out)
{
    size_t named = 0;
    cor_each_member (name, unused, cycle) {
        cor_buf_separate(out, ", ");
        cor_buf_add_str(out, name);
        if (++named == NAMED_MEMBER_LIMIT)
            break;
    }
    if (named < cor_len(cycle))
        cor_buf_printf(out, " and %zu more", cor_len(cycle) - named);
    cor_buf_add_str(out, " depend on each other, and start together");
}

void asvc_report_dependencies(const struct asvc *service, struct cor_plan *plan)
{
    const char *missing = asvc_missing_dependency(service);
    const char *awaited = asvc_awaited_dependency(service);
    const char *reason = asvc_has_dependencies(service) ? "DependenciesReady" : "NoDependencies";
    cor_auto_buf message = {0};
    if (missing) {
        reason = "DependencyNotFound";
        cor_buf_printf(&message, "AppService '%s' does not exist", missing);
    } else if (awaited) {
        reason = "DependencyNotReady";
        cor_buf_printf(&message, "AppService '%s' is not ready", awaited);
    } else if (service->cycle) {
        reason = "CycleIgnored";
        describe_cycle(service->cycle, &message);
    }
    cor_plan_set_condition(
        plan, (struct cor_condition){"DependenciesReady", missing || awaited ? "False" : "True",
                                     reason, message.data,
                                     .observed_generation = cor_generation(service->object)});
}
