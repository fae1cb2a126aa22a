#include "shared/apps/status.h"

#include "coracle/appservice.h"

const char *app_status_name(enum app_status status)
{
    static const char *const names[] = {
        [APP_CLOSED] = "closed",
        [APP_UNDEPLOY] = "undeploy",
        [APP_WAITING] = "waiting",
        [APP_STARTING] = "starting",
        [APP_RUNNING] = "running",
        [APP_UPGRADE] = "upgrade",
        [APP_SOME_ABNORMAL] = "some_abnormal",
        [APP_ABNORMAL] = "abnormal",
        [APP_STOPPING] = "stopping",
        [APP_SUCCEEDED] = "succeeded",
        [APP_UNKNOWN] = "unknow",
    };
    return names[status];
}

static bool any_pod(const struct app *app, bool (*test)(const json_t *pod))
{
    cor_each (pod, app->pods) {
        if (test(pod))
            return true;
    }
    return false;
}

static bool has_succeeded(const json_t *pod)
{
    return cor_str_equal(pod_phase(pod), "Succeeded");
}

static bool awaits_dependencies(const json_t *pod)
{
    return pod_is_active(pod) && pod_runs_init_container(pod, MESH_PROBE_PREFIX);
}

static bool is_out_of_touch(const json_t *pod)
{
    return pod_is_active(pod) && cor_str_equal(pod_phase(pod), "Unknown");
}

static bool is_yet_to_be_deployed(const struct app *app)
{
    const json_t *service = app->intent.app_service;
    bool should_run = service && !app_service_is_stopped(service);
    bool is_deployed = app->workload || (app_is_third_party(app) && cor_len(app->endpoints));
    return should_run && !is_deployed && !app->live_pods;
}

static enum app_status undeployed_status(struct app_intent intent)
{
    if (intent.is_held)
        return APP_WAITING;
    return intent.is_unreconciled ? APP_UNDEPLOY : APP_STARTING;
}

static enum app_status third_party_status(const struct app *app)
{
    if (!cor_len(app->endpoints))
        return APP_CLOSED;
    return app->ready ? APP_RUNNING : APP_ABNORMAL;
}

static bool is_winding_down(const struct app *app)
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

enum app_status app_status_of(const struct app *app)
{
    if (is_yet_to_be_deployed(app))
        return undeployed_status(app->intent);
    if (app_is_third_party(app))
        return third_party_status(app);
    if (cor_str_equal(app->type, "job") && !app->live_pods)
        return any_pod(app, has_succeeded) ? APP_SUCCEEDED : APP_ABNORMAL;
    if (!app->live_pods && (!app->workload || !app->desired))
        return APP_CLOSED;
    if (is_winding_down(app))
        return APP_STOPPING;
    if (app->fault)
        return app->ready ? APP_SOME_ABNORMAL : APP_ABNORMAL;
    if (app->old_pods || (app->ready < app->desired && is_between_revisions(app->workload)))
        return APP_UPGRADE;
    if (app->ready >= app->desired)
        return APP_RUNNING;
    if (!app->ready && any_pod(app, awaits_dependencies))
        return APP_WAITING;
    if (!app->ready && any_pod(app, is_out_of_touch))
        return APP_UNKNOWN;
    return APP_STARTING;
}
