/* The state of one app service, worked out from the objects that carry its labels. */
#include "shared/apps/apps.h"

#include "coracle/appservice.h"
#include "meta/values.h"
#include "shared/fields.h"

#include <ctype.h>
#include <stdlib.h>

const struct cor_index index_service_id = {.field = "metadata.labels." LABEL_SERVICE_ID};

static bool is_member(const json_t *object)
{
    const json_t *labels = cor_labels(object);
    return meta_get_nonempty(labels, LABEL_SERVICE_ID) &&
           (cor_is(labels, RAINBOND, LABEL_CREATOR) || cor_is(labels, RAINBOND, LABEL_CREATER));
}

json_t *app_members_new(const struct cor_view *view, const struct cor_kind *kind,
                        struct cor_key key)
{
    json_t *members = cor_array_new();
    cor_each (object, cor_view_find(view, kind, &index_service_id, key.ns, key.name)) {
        if (is_member(object))
            cor_list_add(members, object);
    }
    return members;
}

static bool supersedes(const json_t *workload, const json_t *other)
{
    if (cor_is_deleting(workload) != cor_is_deleting(other))
        return cor_is_deleting(other);
    return creation_time_or(workload, 0) > creation_time_or(other, 0);
}

/* The newest, preferring one that is not being deleted. Of equals, the first by kind and name. */
static const json_t *find_workload(const struct cor_view *view, struct cor_key key)
{
    json_auto_t *candidates = app_members_new(view, &kind_deployment, key);
    json_auto_t *stateful_sets = app_members_new(view, &kind_stateful_set, key);
    meta_list_add_all(candidates, stateful_sets);

    const json_t *workload = NULL;
    cor_each (candidate, candidates) {
        if (!workload || supersedes(candidate, workload))
            workload = candidate;
    }
    return workload;
}

static const json_t *find_cron_job(const struct app *app, const struct cor_view *view)
{
    if (app->workload || app->intent.app_service || !cor_view_shows(view, &cor_kind_cron_job))
        return NULL;
    json_auto_t *members = app_members_new(view, &cor_kind_cron_job, app->key);
    return cor_at(members, 0);
}

static const char *revision_of(const json_t *object)
{
    return cor_annotation(object, DEPLOYMENT_REVISION_ANNOTATION);
}

static const json_t *find_replica_set(const struct app *app, const struct cor_view *view)
{
    bool is_deployment = cor_is_kind(app->workload, &kind_deployment);
    const char *revision = is_deployment ? revision_of(app->workload) : NULL;
    if (!revision)
        return NULL;

    json_auto_t *candidates = app_members_new(view, &cor_kind_replica_set, app->key);
    cor_each (candidate, candidates) {
        if (cor_is_controlled_by(candidate, app->workload) &&
            cor_str_equal(revision_of(candidate), revision))
            return candidate;
    }
    return NULL;
}

/* The kind that controls the pods, such as "Job"; NULL if a Deployment or StatefulSet made them. */
static const char *foreign_kind(const struct app *app)
{
    const char *kind = cor_get_str(cor_controller_of(cor_at(app->pods, 0)), "kind");
    return meta_nonempty(kind) && !cor_is_among(kind, COR_STRINGS("ReplicaSet", "StatefulSet"))
               ? kind
               : NULL;
}

/*
 * Whether its addresses are outside the cluster. Having Endpoints does not show that, since
 * Kubernetes makes them for any Service with a selector, and gives them the Service's labels.
 */
static bool leads_outside(const struct app *app, const struct cor_view *view)
{
    cor_each (endpoints, app->endpoints) {
        if (cor_is(cor_labels(endpoints), THIRD_PARTY, LABEL_SERVICE_KIND))
            return true;
    }
    json_auto_t *services = app_members_new(view, &cor_kind_service, app->key);
    cor_each (service, services) {
        if (!cor_len(cor_get(service, "spec", "selector")))
            return true;
    }
    return false;
}

static char *type_new(const struct app *app, const struct cor_view *view)
{
    const json_t *service = app->intent.app_service;
    const char *name = "";
    if (app->workload)
        name = cor_kind_name(app->workload);
    else if (app_service_is_third_party(service))
        return cor_str_copy(THIRD_PARTY);
    else if (service)
        name = cor_get_str_or(service, "Deployment", "spec", "type");
    else if (app->cron_job)
        name = cor_kind_name(app->cron_job);
    else if (app->is_foreign)
        name = foreign_kind(app);
    else if (!cor_len(app->pods) && leads_outside(app, view))
        name = THIRD_PARTY;

    char *type = cor_str_copy(name);
    for (char *c = type; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return type;
}

static bool is_third_party(const struct app *app)
{
    return cor_str_equal(app->type, THIRD_PARTY);
}

static const json_t *newest_pod(const struct app *app)
{
    const json_t *newest = NULL;
    cor_each (pod, app->pods) {
        if (!newest || cor_compare_age(pod, newest) > 0)
            newest = pod;
    }
    return newest;
}

static const char *deploy_version(const struct app *app)
{
    return meta_get_nonempty(workload_pod_labels(app->workload), LABEL_VERSION)
               ?: meta_nonempty(cor_label(app->workload ?: app->cron_job, LABEL_VERSION))
               ?: cor_label(newest_pod(app), LABEL_VERSION)
               ?: "";
}

static bool are_set_and_differ(const char *a, const char *b)
{
    return meta_nonempty(a) && meta_nonempty(b) && !cor_str_equal(a, b);
}

static bool is_of_another_replica_set(const struct app *app, const json_t *pod)
{
    return app->replica_set && cor_is_kind(cor_controller_of(pod), &cor_kind_replica_set) &&
           !cor_is_controlled_by(pod, app->replica_set);
}

/*
 * Some webhooks stamp the template at every write. Noting what one has altered is such a write, and
 * follows the create at once. So the first pods of an OnDelete set would always look old, and
 * Coracle would replace the set for ever.
 */
static bool ignores_revisions(const json_t *workload)
{
    return cor_is(workload, "OnDelete", "spec", "updateStrategy", "type") &&
           cor_annotation(workload, COR_ADMITTED_ANNOTATION);
}

static bool is_of_another_revision(const struct app *app, const json_t *pod)
{
    return !ignores_revisions(app->workload) &&
           are_set_and_differ(cor_label(pod, REVISION_HASH_LABEL),
                              cor_get_str(app->workload, "status", "updateRevision"));
}

bool app_workload_is_rolled_out(const json_t *workload)
{
    return ignores_revisions(workload) ? workload_is_observed(workload)
                                       : workload_is_rolled_out(workload);
}

bool app_pod_is_old(const struct app *app, const json_t *pod)
{
    const char *version = cor_label(pod, LABEL_VERSION);
    bool differs = (meta_nonempty(version) && !cor_str_equal(version, app->version)) ||
                   is_of_another_replica_set(app, pod) || is_of_another_revision(app, pod);
    return differs && cor_pod_is_live(pod);
}

static int64_t desired_pods(const struct app *app)
{
    const json_t *service = app->intent.app_service;
    if (app->workload)
        return workload_replicas(app->workload);
    if (!service)
        return app->active_pods;
    return app_service_is_stopped(service) ? 0 : cor_get_int(service, 1, "spec", "replicas");
}

static void count_pods(struct app *app)
{
    cor_each (pod, app->pods) {
        bool is_ready = cor_pod_is_ready(pod);
        app->ready += is_ready;
        app->active_pods += is_ready || pod_is_active(pod);
        app->live_pods += is_ready || cor_pod_is_live(pod);
        app->old_pods += app_pod_is_old(app, pod);
    }
    app->desired = desired_pods(app);
}

/* Adds the IPs in one list of each subset to the set `ips`. */
static void collect_ips(json_t *ips, const struct app *app, const char *list)
{
    cor_each (endpoints, app->endpoints) {
        cor_each (subset, cor_get(endpoints, "subsets")) {
            cor_each (address, cor_get(subset, list))
                meta_add_key(ips, cor_get_str_or(address, "", "ip"));
        }
    }
}

static void count_addresses(struct app *app)
{
    json_auto_t *ips = cor_object_new();
    collect_ips(ips, app, "addresses");
    app->ready = (int64_t)cor_len(ips);
    collect_ips(ips, app, "notReadyAddresses");
    app->desired = (int64_t)cor_len(ips);
}

static char *failed_run_new(const struct app *app)
{
    cor_each (pod, app->pods) {
        if (cor_str_equal(pod_phase(pod), "Failed"))
            return cor_format("pod '%s': Failed", cor_name(pod));
    }
    return NULL;
}

static char *fault_new(const struct app *app, const struct cor_view *view)
{
    if (app->cron_job)
        return failed_run_new(app);
    cor_each (pod, app->pods) {
        cor_auto_free char *failure = pod_failure_new(pod);
        if (failure)
            return cor_format("pod '%s': %s", cor_name(pod), failure);
    }

    const json_t *workload = app->workload;
    if (app->ready >= app->desired && !app->old_pods)
        return NULL;
    const char *problem = cor_workload_failure(workload, workload_events(view, workload));
    return problem ? cor_format("%s '%s': %s", cor_kind_name(workload), cor_name(workload), problem)
                   : NULL;
}

/* The status: the one word that sums up a service. */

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

static bool has_unknown_phase(const json_t *pod)
{
    return pod_is_active(pod) && cor_str_equal(pod_phase(pod), "Unknown");
}

static bool is_yet_to_be_deployed(const struct app *app)
{
    const json_t *service = app->intent.app_service;
    bool should_run = service && !app_service_is_stopped(service);
    bool is_deployed = app->workload || (is_third_party(app) && cor_len(app->endpoints));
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

/* It reads all the other members of `app`. */
static enum app_status status_of(const struct app *app)
{
    if (is_yet_to_be_deployed(app))
        return undeployed_status(app->intent);
    if (is_third_party(app))
        return third_party_status(app);
    if (app->cron_job)
        return app->fault ? APP_ABNORMAL : APP_RUNNING;
    if (cor_str_equal(app->type, "job") && !app->live_pods)
        return any_pod(app, has_succeeded) ? APP_SUCCEEDED : APP_ABNORMAL;
    if (!app->live_pods && (!app->workload || !app->desired))
        return APP_CLOSED;
    if (is_winding_down(app))
        return APP_STOPPING;
    if (app->fault)
        return app->ready ? APP_SOME_ABNORMAL : APP_ABNORMAL;
    if (app->old_pods ||
        (app->ready < app->desired && stateful_set_is_between_revisions(app->workload)))
        return APP_UPGRADE;
    if (app->ready >= app->desired)
        return APP_RUNNING;
    if (!app->ready && any_pod(app, awaits_dependencies))
        return APP_WAITING;
    if (!app->ready && any_pod(app, has_unknown_phase))
        return APP_UNKNOWN;
    return APP_STARTING;
}

struct app *app_new(const struct cor_view *view, struct cor_key key, struct app_intent intent)
{
    struct app *app = cor_alloc(sizeof *app);
    *app = (struct app){
        .key = key,
        .intent = intent,
        .workload = find_workload(view, key),
        .pods = app_members_new(view, &cor_kind_pod, key),
    };
    if (cor_view_shows(view, &cor_kind_endpoints))
        app->endpoints = app_members_new(view, &cor_kind_endpoints, key);
    app->cron_job = find_cron_job(app, view);
    app->replica_set = find_replica_set(app, view);
    app->is_foreign = !app->workload && !intent.app_service && foreign_kind(app);
    app->type = type_new(app, view);
    app->version = deploy_version(app);
    count_pods(app);
    if (is_third_party(app))
        count_addresses(app);
    app->fault = fault_new(app, view);
    app->status = status_of(app);
    return app;
}

void app_free(struct app *app)
{
    if (!app)
        return;
    json_decref(app->pods);
    json_decref(app->endpoints);
    free(app->type);
    free(app->fault);
    free(app);
}
