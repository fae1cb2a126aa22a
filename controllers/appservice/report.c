/* The status, conditions and Events of an AppService. */
#include "appservice/internal.h"
#include "shared/conditions.h"
#include "shared/failure.h"

/* Reasons of the condition Ready. */
#define NO_READY_ENDPOINTS "NoReadyEndpoints"
#define PODS_FAILING "PodsFailing"

/* Why a service is not reconciled. Of several, the last in this list is reported. */
enum failure {
    NONE,
    WRITE_REJECTED,
    RESIZE_REJECTED,
    NAME_CONFLICT,
    MESH_IMAGE_UNSET,
    INVALID_SPEC,
};

static const char *const reasons[] = {
    [NONE] = "Reconciled",
    [WRITE_REJECTED] = "WriteRejected",
    [RESIZE_REJECTED] = "ResizeRejected", /* The CRD then allows a smaller size. */
    [NAME_CONFLICT] = "NameConflict",
    [MESH_IMAGE_UNSET] = "MeshImageUnset",
    [INVALID_SPEC] = "InvalidSpec",
};

static enum failure failure_of(const struct cor_outcome *outcome)
{
    if (outcome->result != COR_FAILED)
        return NONE;
    if (outcome->purpose == ASVC_REFUSE_SPEC)
        return INVALID_SPEC;
    if (outcome->purpose == ASVC_REFUSE_MESH_IMAGE)
        return MESH_IMAGE_UNSET;
    if (outcome->purpose == ASVC_RESIZE)
        return RESIZE_REJECTED;
    return outcome->code == COR_E_NOT_OURS ? NAME_CONFLICT : WRITE_REJECTED;
}

/* What became of the plan's writes, in sum. */
struct outcomes {
    enum failure worst;
    bool needs_help;
    bool touched_workload;
};

static struct outcomes outcomes_of(const struct cor_view *view)
{
    struct outcomes outcomes = {.worst = NONE};
    cor_each_outcome (outcome, view) {
        if (failure_of(outcome) > outcomes.worst)
            outcomes.worst = failure_of(outcome);
        outcomes.needs_help |= cor_needs_help(outcome->code);
        outcomes.touched_workload |= outcome->purpose == ASVC_WORKLOAD;
    }
    return outcomes;
}

/* A warning goes with each new reason, and not with each new message or retry. */
static void warn_if_new(const struct asvc *service, const char *type,
                        struct cor_kstatus_cause cause, struct cor_plan *plan)
{
    struct failure_warning warning = {cause.reason, cause.message, .is_once_per_reason = true};
    failure_warn_if_new(plan, cor_condition_of(service->object, type), warning);
}

static void report_reconciled(const struct asvc *service, enum failure failure,
                              struct cor_plan *plan)
{
    cor_auto_free char *message = cor_view_failures_new(service->view, NULL, NULL);
    if (failure != NONE)
        warn_if_new(service, "Reconciled", (struct cor_kstatus_cause){reasons[failure], message},
                    plan);
    cor_plan_set_condition(
        plan,
        (struct cor_condition){"Reconciled", failure ? "False" : "True", reasons[failure], message,
                               .observed_generation = cor_generation(service->object)});
}

enum {
    /* Every member reports its cycle, so full lists would grow with the square of its size. */
    NAMED_MEMBER_LIMIT = 16
};

static void describe_cycle(const json_t *cycle, struct cor_buf *out)
{
    auto_shortlist members = {.limit = NAMED_MEMBER_LIMIT};
    cor_each_member (name, unused, cycle)
        shortlist_add(&members, name, NULL);
    shortlist_write(out, &members);
    cor_buf_add_str(out, " depend on each other, and start together");
}

static void report_dependencies(const struct asvc *service, struct cor_plan *plan)
{
    const char *reason = service->has_dependencies ? "DependenciesReady" : "NoDependencies";
    cor_auto_buf message = {0};
    if (service->missing) {
        reason = "DependencyNotFound";
        cor_buf_printf(&message, "AppService '%s' does not exist", service->missing);
    } else if (service->awaited) {
        reason = "DependencyNotReady";
        cor_buf_printf(&message, "AppService '%s' is not ready", service->awaited);
    } else if (service->cycle) {
        reason = "CycleIgnored";
        describe_cycle(service->cycle, &message);
    }
    const char *status = service->awaited ? "False" : "True";
    cor_plan_set_condition(
        plan, (struct cor_condition){"DependenciesReady", status, reason, message.data,
                                     .observed_generation = cor_generation(service->object)});
}

/*
 * Just after a Deployment's template has changed, its old pods still belong to its current
 * ReplicaSet, and so look up to date. Only its own status, or our write, shows that they are not.
 */
static bool is_settled(const struct asvc *service)
{
    return !service->kind || (service->workload && app_workload_is_rolled_out(service->workload) &&
                              !outcomes_of(service->view).touched_workload);
}

/* NULL if it is ready. */
static const char *why_not_ready(const struct asvc *service, const struct app *app)
{
    if (service->is_stopped)
        return APP_SERVICE_STOPPED;
    if (app->intent.is_unreconciled)
        return "NotReconciled";
    if (service->kind && cor_get_int(service->spec, 1, "replicas") == 0)
        return APP_SERVICE_SCALED_TO_ZERO;
    if (app->status == APP_WAITING || app->intent.is_held)
        return "WaitingForDependencies";
    if (app->status == APP_RUNNING && is_settled(service))
        return NULL;
    if (!service->kind)
        return NO_READY_ENDPOINTS;
    if (app->status == APP_ABNORMAL || app->status == APP_SOME_ABNORMAL)
        return PODS_FAILING;
    if (app->status == APP_UPGRADE || app->status == APP_STOPPING)
        return "Upgrading";
    return "Starting";
}

static char *explanation_new(const struct asvc *service, const struct app *app)
{
    if (service->is_stopped)
        return cor_str_copy("'spec.state' is Stopped");
    if (app->intent.is_unreconciled)
        return cor_view_failures_new(service->view, NULL, NULL);
    if (app->intent.is_held)
        return cor_format("waiting for AppService '%s'", service->missing ?: service->awaited);
    if (app->fault)
        return cor_str_copy(app->fault);
    return cor_format("%d of %d %s are ready", (int)app->ready, (int)app->desired,
                      service->kind ? "pods" : "endpoints");
}

static struct cor_health workload_health(const struct asvc *service, const struct app *app)
{
    if (!service->workload || service->is_stopped)
        return (struct cor_health){.state = COR_HEALTH_PROGRESSING};
    int64_t now = cor_view_now(service->view);
    return cor_health_of(service->workload,
                         (struct cor_health_evidence){
                             .pods = app->pods,
                             .events = workload_events(service->view, service->workload),
                             .now = now,
                             .waiting_since = kstatus_waiting_since(service->object, now),
                         });
}

/* A service whose spec asks for no pods is not Ready, but is not Reconciling either. */
static bool is_at_rest(const struct app *app, const char *unready_reason)
{
    return cor_is_among(unready_reason,
                        COR_STRINGS(APP_SERVICE_STOPPED, APP_SERVICE_SCALED_TO_ZERO)) &&
           app->status == APP_CLOSED && !app->intent.is_unreconciled;
}

/* `unready` says why the service is not Ready, and has no reason if it is. */
static void report_kstatus(const struct asvc *service, const struct app *app,
                           struct cor_kstatus_cause unready, struct cor_plan *plan)
{
    cor_auto_free char *failures = cor_view_failures_new(service->view, NULL, NULL);
    struct cor_health health = workload_health(service, app);
    struct cor_kstatus kstatus = {
        .state = unready.reason ? COR_HEALTH_PROGRESSING : COR_HEALTH_HEALTHY,
        .ready = {unready.reason ?: "Running", unready.message},
        .generation = cor_generation(service->object),
        .deadline = health.deadline,
    };

    struct outcomes outcomes = outcomes_of(service->view);
    if (outcomes.needs_help)
        kstatus.stalled = (struct cor_kstatus_cause){reasons[outcomes.worst], failures};
    else if (unready.reason && health.state == COR_HEALTH_FAILED)
        kstatus.stalled = (struct cor_kstatus_cause){PODS_FAILING, health.cause};
    else if (cor_str_equal(unready.reason, NO_READY_ENDPOINTS))
        kstatus.stalled = unready;
    else if (unready.reason && !is_at_rest(app, unready.reason))
        kstatus.reconciling = unready;
    cor_plan_set_kstatus(plan, kstatus);
}

static void report_ready(const struct asvc *service, const struct app *app, struct cor_plan *plan)
{
    const char *reason = why_not_ready(service, app);
    cor_auto_free char *message = explanation_new(service, app);
    struct cor_kstatus_cause unready = {reason, message};
    if (cor_str_equal(reason, PODS_FAILING))
        warn_if_new(service, "Ready", unready, plan);
    report_kstatus(service, app, unready, plan);
}

/* Without a message, the condition is removed. */
static void set_or_remove(const struct asvc *service, struct cor_condition condition,
                          struct cor_plan *plan)
{
    condition.observed_generation = cor_generation(service->object);
    condition_set_or_remove(plan, condition);
}

static void report_resizing(const struct asvc *service, struct cor_plan *plan)
{
    cor_auto_free char *message = asvc_pending_resize_new(service);
    set_or_remove(service,
                  (struct cor_condition){"Resizing", "True", "ClaimTooSmall", .message = message},
                  plan);
}

static void report_unknown_fields(const struct asvc *service, struct cor_plan *plan)
{
    cor_auto_free char *message = asvc_unknown_fields_new(service);
    struct cor_condition condition = {"Validated", "False", "UnknownField", .message = message};
    set_or_remove(service, condition, plan);
    if (message)
        cor_plan_warn(plan, condition.reason, "%s", message);
}

static void report_state(const struct asvc *service, const struct app *app, json_t *status)
{
    cor_auto_free char *selector = cor_format("%s=%s", ASVC_LABEL, service->name);
    cor_set_int(status, cor_generation(service->object), "observedGeneration");
    cor_set_str(status, app_status_name(app->status), "phase");
    cor_set_str(status, meta_nonempty(app->version), "version");
    cor_set_int(status, service->kind ? app->active_pods : app->desired, "replicas");
    cor_set_int(status, app->ready, "readyReplicas");
    cor_set_str(status, selector, "selector");
}

void asvc_report(const struct cor_view *view, const json_t *object, struct cor_plan *plan)
{
    cor_auto(asvc) service = asvc_new(view, object);
    enum failure failure = outcomes_of(view).worst;
    struct app_intent intent = {
        .app_service = service->object,
        .is_held = failure != INVALID_SPEC && asvc_is_held(service),
        .is_unreconciled = failure != NONE,
    };
    cor_auto(app) app = app_new(view, cor_key_of(object), intent);

    report_state(service, app, cor_plan_status(plan));
    report_reconciled(service, failure, plan);
    report_dependencies(service, plan);
    report_ready(service, app, plan);
    report_unknown_fields(service, plan);
    if (failure != INVALID_SPEC)
        report_resizing(service, plan);
}
