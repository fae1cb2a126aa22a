#include "rainbond/status.h"

#include "coracle/appservice.h"

const char *cor_app_status_name(enum cor_app_status status)
{
    static const char *const names[] = {
        [COR_APP_CLOSED] = "closed",
        [COR_APP_UNDEPLOY] = "undeploy",
        [COR_APP_WAITING] = "waiting",
        [COR_APP_STARTING] = "starting",
        [COR_APP_RUNNING] = "running",
        [COR_APP_UPGRADE] = "upgrade",
        [COR_APP_SOME_ABNORMAL] = "some_abnormal",
        [COR_APP_ABNORMAL] = "abnormal",
        [COR_APP_STOPPING] = "stopping",
        [COR_APP_SUCCEEDED] = "succeeded",
        [COR_APP_UNKNOWN] = "unknow",
    };
    return names[status];
}

static bool any_pod(const struct cor_app *app, bool (*test)(const json_t *pod))
{
    cor_each (pod, app->pods) {
        if (test(pod))
            return true;
    }
    return false;
}

static bool has_succeeded(const json_t *pod)
{
    return cor_str_equal(cor_pod_phase(pod), "Succeeded");
}

static bool awaits_dependencies(const json_t *pod)
{
    return cor_pod_is_active(pod) && cor_pod_runs_init_container(pod, COR_MESH_PROBE_PREFIX);
}

static bool is_out_of_touch(const json_t *pod)
{
    return cor_pod_is_active(pod) && cor_str_equal(cor_pod_phase(pod), "Unknown");
}

static bool is_yet_to_be_deployed(const struct cor_app *app)
{
    const json_t *service = app->intent.app_service;
    bool should_run = service && !cor_app_service_is_stopped(service);
    bool is_deployed = app->workload || (cor_app_is_third_party(app) && cor_len(app->endpoints));
    return should_run && !is_deployed && !app->live_pods;
}

static enum cor_app_status undeployed_status(struct cor_app_intent intent)
{
    if (intent.is_held)
        return COR_APP_WAITING;
    return intent.is_unreconciled ? COR_APP_UNDEPLOY : COR_APP_STARTING;
}

static enum cor_app_status third_party_status(const struct cor_app *app)
{
    if (!cor_len(app->endpoints))
        return COR_APP_CLOSED;
    return app->ready ? COR_APP_RUNNING : COR_APP_ABNORMAL;
}

static bool is_winding_down(const struct cor_app *app)
{
    return cor_is_deleting(app->workload) || !app->desired || (!app->workload && !app->is_foreign);
}

/* A StatefulSet deletes a pod before it makes the new one, so for a while no pod may be old. */
static bool is_between_revisions(const json_t *workload)
{
    const char *current = cor_get_str_or(workload, "", "status", "currentRevision");
    const char *update = cor_get_str_or(workload, "", "status", "updateRevision");
    return !cor_is(workload, "OnDelete", "spec", "updateStrategy", "type") && *current && *update &&
           !cor_str_equal(current, update);
}

enum cor_app_status cor_app_status_of(const struct cor_app *app)
{
    if (is_yet_to_be_deployed(app))
        return undeployed_status(app->intent);
    if (cor_app_is_third_party(app))
        return third_party_status(app);
    if (cor_str_equal(app->type, "job") && !app->live_pods)
        return any_pod(app, has_succeeded) ? COR_APP_SUCCEEDED : COR_APP_ABNORMAL;
    if (!app->live_pods && (!app->workload || !app->desired))
        return COR_APP_CLOSED;
    if (is_winding_down(app))
        return COR_APP_STOPPING;
    if (app->fault)
        return app->ready ? COR_APP_SOME_ABNORMAL : COR_APP_ABNORMAL;
    if (app->old_pods || (app->ready < app->desired && is_between_revisions(app->workload)))
        return COR_APP_UPGRADE;
    if (app->ready >= app->desired)
        return COR_APP_RUNNING;
    if (!app->ready && any_pod(app, awaits_dependencies))
        return COR_APP_WAITING;
    if (!app->ready && any_pod(app, is_out_of_touch))
        return COR_APP_UNKNOWN;
    return COR_APP_STARTING;
}
