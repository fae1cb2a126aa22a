/*
 * Who uses a claim, and the watches that it takes to know.
 *
 * Every look-up is by the claim's name, or by the key of an owner. A reconcile is woken by what it
 * has read, so a look-up of a whole namespace would wake each of its claims for any pod's change.
 */
#include "shared/claims/claims.h"

#include "coracle/appservice.h"
#include "meta/values.h"
#include "shared/workload.h"

#include <stdlib.h>
#include <string.h>

/* Indexes and watches. */

static void add_named_claims(const json_t *template, json_t *values)
{
    cor_each (volume, cor_get(template, "spec", "volumes")) {
        const char *claim = cor_get_str(volume, "persistentVolumeClaim", "claimName");
        if (claim)
            cor_push(values, cor_str_new(claim));
    }
}

/* Finished Jobs pile up. Indexed, they would all be parsed at each reconcile of their claim. */
static void index_job(const json_t *job, json_t *values)
{
    if (!job_has_ended(job))
        add_named_claims(cor_get(job, "spec", "template"), values);
}

/* A StatefulSet or a TApp is found by the claims that it names, and by its templates' prefixes. */
static void index_set(const json_t *set, json_t *values)
{
    vol_add_template_prefixes(set, values);
    add_named_claims(cor_get(set, "spec", "template"), values);
    cor_each_member (name, template, cor_get(set, "spec", "templatePool"))
        add_named_claims(template, values);
}

/* Its StatefulSet has its name, and a claim template for each entry of `storage`. */
static void index_service(const json_t *service, json_t *values)
{
    cor_each (storage, cor_get(service, "spec", "storage")) {
        cor_auto_free char *prefix =
            cor_format("%s-%s-", cor_get_str_or(storage, "", "name"), cor_name(service));
        cor_push(values, cor_str_new(prefix));
    }
    cor_each (volume, cor_get(service, "spec", "volumes")) {
        const char *claim = cor_get_str(volume, "claimName");
        if (claim)
            cor_push(values, cor_str_new(claim));
    }
    add_named_claims(cor_get(service, "spec", "podTemplate"), values);
}

#define CLAIM_NAMES "spec.volumes.persistentVolumeClaim.claimName"
#define JOB_TEMPLATE "spec.jobTemplate.spec"

static const struct cor_index pods_by_claim = {.field = CLAIM_NAMES};
static const struct cor_index workloads_by_claim = {.field = "spec.template." CLAIM_NAMES};
static const struct cor_index cron_jobs_by_claim = {.field = JOB_TEMPLATE ".template." CLAIM_NAMES};
static const struct cor_index jobs_by_claim = {.compute = index_job};
static const struct cor_index sets_by_claim = {.compute = index_set};
static const struct cor_index services_by_claim = {.compute = index_service};

#define POD_SPEC_FIELDS(spec)                                                                      \
    spec ".volumes.name", spec ".volumes.persistentVolumeClaim", spec ".nodeName",                 \
        spec ".nodeSelector[" VOL_HOSTNAME_LABEL "]", spec ".affinity.nodeAffinity." VOL_REQUIRED, \
        spec ".affinity.podAffinity." VOL_REQUIRED ".topologyKey"

#define TEMPLATE_FIELDS "spec.selector", POD_SPEC_FIELDS("spec.template.spec")
#define SET_FIELDS TEMPLATE_FIELDS, "spec.replicas", "spec.volumeClaimTemplates.metadata.name"

/*
 * We need to know only whether `state.running` is there. No container has `state.running.none`, so
 * asking for that keeps `running` as an empty mapping, without its start time.
 */
const struct cor_watch vol_pods = {
    .kind = &cor_kind_pod,
    .only_with = COR_STRINGS("spec.volumes.persistentVolumeClaim", "spec.volumes.ephemeral"),
    .indexes = COR_INDEXES(&pods_by_claim),
    .fields = COR_STRINGS(POD_SPEC_FIELDS("spec"), "spec.restartPolicy", "status.phase",
                          "status.conditions.type", "status.conditions.status",
                          "status.containerStatuses.state.running.none",
                          "status.initContainerStatuses.state.running.none",
                          "status.ephemeralContainerStatuses.state.running.none"),
};

const struct cor_watch vol_deployments = {
    .kind = &kind_deployment,
    .indexes = COR_INDEXES(&workloads_by_claim),
    .fields = COR_STRINGS(TEMPLATE_FIELDS, "spec.replicas", "spec.strategy"),
};

const struct cor_watch vol_replica_sets = {
    .kind = &cor_kind_replica_set,
    .indexes = COR_INDEXES(&workloads_by_claim),
    .fields = COR_STRINGS(TEMPLATE_FIELDS, "spec.replicas"),
};

const struct cor_watch vol_stateful_sets = {
    .kind = &kind_stateful_set,
    .indexes = COR_INDEXES(&sets_by_claim),
    .fields = COR_STRINGS(SET_FIELDS, "spec.ordinals"),
};

const struct cor_watch vol_daemon_sets = {
    .kind = &kind_daemon_set,
    .indexes = COR_INDEXES(&workloads_by_claim),
    .fields = COR_STRINGS(TEMPLATE_FIELDS),
};

const struct cor_watch vol_jobs = {
    .kind = &cor_kind_job,
    .indexes = COR_INDEXES(&jobs_by_claim),
    .fields = COR_STRINGS(TEMPLATE_FIELDS, "spec.suspend", "spec.parallelism", "spec.completions",
                          "status.conditions.type", "status.conditions.status"),
};

/* The roles of release 0.1 do not allow this one. */
const struct cor_watch vol_cron_jobs = {
    .kind = &cor_kind_cron_job,
    .is_optional = true,
    .is_dispensable = true,
    .only_with = COR_STRINGS(JOB_TEMPLATE ".template.spec.volumes.persistentVolumeClaim"),
    .indexes = COR_INDEXES(&cron_jobs_by_claim),
    .fields = COR_STRINGS(POD_SPEC_FIELDS(JOB_TEMPLATE ".template.spec"), "spec.suspend",
                          JOB_TEMPLATE ".suspend", JOB_TEMPLATE ".parallelism",
                          JOB_TEMPLATE ".completions"),
};

#define TAPPS                                                                                      \
    .is_optional = true, .indexes = COR_INDEXES(&sets_by_claim),                                   \
    .fields = COR_STRINGS(SET_FIELDS, "spec.template.spec.restartPolicy", "spec.templatePool",     \
                          "spec.templates", "spec.defaultTemplateName", "spec.statuses",           \
                          "metadata.generation", "status.appStatus", "status.observedGeneration")

const struct cor_watch vol_tapps = {.kind = &kind_tapp, TAPPS};
const struct cor_watch vol_old_tapps = {.kind = &kind_old_tapp, TAPPS};

/*
 * The roles of release 0.1 need not allow this one. It has no `only_with`, so that it shares the
 * informer of the appservice controller.
 */
const struct cor_watch vol_app_services = {
    .kind = &kind_app_service,
    .is_optional = true,
    .is_dispensable = true,
    .indexes = COR_INDEXES(&services_by_claim),
    .fields = COR_STRINGS("spec.storage.name", "spec.volumes.claimName",
                          ("spec.podTemplate." CLAIM_NAMES)),
};

const struct cor_watch *const vol_workload_watches[] = {VOL_WORKLOAD_WATCHES, NULL};

const struct cor_kind *vol_workload_kind(const json_t *object)
{
    for (const struct cor_watch *const *watch = vol_workload_watches; *watch; watch++) {
        if (cor_is_kind(object, (*watch)->kind))
            return (*watch)->kind;
    }
    return NULL;
}

/* The search. */

struct search {
    const struct cor_view *view;
    const json_t *claim;
    struct vol_users *users;
    size_t capacity;
    json_t *positions; /* of the users, by UID */
};

/* The kind of the workload that `object` would belong to; NULL if it stands for itself. */
static const struct cor_kind *owner_kind(const struct cor_view *view, const json_t *object)
{
    const struct cor_kind *kind = vol_workload_kind(cor_controller_of(object));
    if (cor_is_kind(object, &cor_kind_replica_set))
        return kind == &kind_deployment ? kind : NULL;
    bool makes_pods =
        kind && kind != &cor_kind_pod && kind != &kind_deployment && kind != &cor_kind_cron_job;
    return cor_is_kind(object, &cor_kind_pod) && makes_pods && cor_view_shows(view, kind) ? kind
                                                                                          : NULL;
}

/*
 * An object whose owner has gone is a root too, until the garbage collector deletes it. A root is
 * fetched from the view again, because the pod that a visit lends lasts only for that call.
 */
static const json_t *root_of(const struct cor_view *view, const json_t *object)
{
    const struct cor_kind *kind = owner_kind(view, object);
    struct cor_key key = {cor_namespace(object),
                          cor_get_str_or(cor_controller_of(object), "", "name")};
    const json_t *owner = kind ? cor_view_get(view, kind, key) : NULL;
    if (owner && cor_is_controlled_by(object, owner))
        return root_of(view, owner);
    return cor_view_get(view, vol_workload_kind(object), cor_key_of(object));
}

static struct vol_user *user_make(struct search *search, const json_t *root)
{
    struct vol_users *users = search->users;
    int64_t position = cor_get_int(search->positions, -1, cor_uid(root));
    if (position >= 0)
        return &users->items[position];

    if (users->len == search->capacity) {
        search->capacity = 2 * search->capacity + 1;
        users->items = cor_resize(users->items, search->capacity, sizeof *users->items);
    }
    cor_set_int(search->positions, (int64_t)users->len, cor_uid(root));
    users->items[users->len] = (struct vol_user){.root = root};
    return &users->items[users->len++];
}

static void add_declaration(struct search *search, const json_t *workload)
{
    struct vol_use use;
    if (owner_kind(search->view, workload) ||
        !vol_declares(workload, cor_name(search->claim), &use))
        return;
    struct vol_user *user = user_make(search, workload);
    user->declares = true;
    user->use = use;
}

/* A pod that is only scheduled may be stuck waiting for the volume. */
static bool has_its_volumes(const json_t *pod)
{
    return cor_is(pod, "Running", "status", "phase") ||
           meta_condition_is(pod, "PodReadyToStartContainers", "True");
}

/* Returns the node's name in a copy that lasts, or NULL if the pod has none. */
static const char *add_node(struct vol_users *users, const json_t *pod)
{
    const char *node = cor_get_str_or(pod, "", "spec", "nodeName");
    if (!*node)
        return NULL;
    if (!cor_has(users->nodes, node))
        cor_set_str(users->nodes, node, node, "name");
    if (has_its_volumes(pod))
        cor_set_bool(users->nodes, true, node, "isMounted");
    return cor_get_str(users->nodes, node, "name");
}

/* It writes unless every volume that names the claim is read-only. An ephemeral one is writable. */
static bool writes_to(const json_t *pod, const char *claim)
{
    bool reads = false;
    cor_each (volume, cor_get(pod, "spec", "volumes")) {
        if (!cor_is(volume, claim, "persistentVolumeClaim", "claimName"))
            continue;
        if (!cor_get_bool(volume, false, "persistentVolumeClaim", "readOnly"))
            return true;
        reads = true;
    }
    return !reads;
}

static void add_pod(void *arg, const json_t *pod)
{
    struct search *search = arg;
    if (!vol_pod_is_live(pod))
        return;
    const json_t *root = root_of(search->view, pod);
    if (cor_is_kind(root, &cor_kind_pod))
        add_declaration(search, root);

    struct vol_user *user = user_make(search, root);
    const char *node = add_node(search->users, pod);
    user->node = user->live_pods == 0 || user->node == node ? node : NULL;
    user->has_live_writer |= writes_to(pod, cor_name(search->claim));
    user->live_pods++;
}

/*
 * The pod whose ephemeral volume the claim was made for, or NULL. It is NULL too if that pod also
 * names the claim, since the index then finds it and it must not be counted twice.
 */
static const json_t *ephemeral_owner(const struct cor_view *view, const json_t *claim)
{
    const char *name = cor_get_str(cor_controller_of(claim), "name");
    const json_t *pod =
        name ? cor_view_get(view, &cor_kind_pod, (struct cor_key){cor_namespace(claim), name})
             : NULL;
    if (!pod || !cor_is_controlled_by(claim, pod))
        return NULL;

    bool is_its_own = false;
    cor_each (volume, cor_get(pod, "spec", "volumes")) {
        cor_auto_free char *made = cor_format("%s-%s", name, cor_get_str_or(volume, "", "name"));
        is_its_own |= cor_has(volume, "ephemeral") && cor_str_equal(made, cor_name(claim));
        if (cor_is(volume, cor_name(claim), "persistentVolumeClaim", "claimName"))
            return NULL;
    }
    return is_its_own ? pod : NULL;
}

void vol_visit_pods(const struct cor_view *view, const json_t *claim,
                    void (*visit)(void *arg, const json_t *pod), void *arg)
{
    cor_view_visit(view, &cor_kind_pod, &pods_by_claim, cor_namespace(claim), cor_name(claim),
                   visit, arg);
    const json_t *owner = ephemeral_owner(view, claim);
    if (owner)
        visit(arg, owner);
}

static void add_workloads(struct search *search, const struct cor_watch *watch, const char *value)
{
    const struct cor_index *index = watch->indexes[0];
    const char *ns = cor_namespace(search->claim);
    cor_each (workload, cor_view_find(search->view, watch->kind, index, ns, value))
        add_declaration(search, workload);
}

/* Whether the service has a workload of that kind, which is not being deleted. */
static bool has_workload(const struct cor_view *view, const json_t *service,
                         const struct cor_kind *kind)
{
    const json_t *workload = cor_view_get(view, kind, cor_key_of(service));
    return workload && cor_is_controlled_by(workload, service) && !cor_is_deleting(workload);
}

static void add_app_services(struct search *search, const char *value)
{
    const char *ns = cor_namespace(search->claim);
    cor_each (service,
              cor_view_find(search->view, &kind_app_service, &services_by_claim, ns, value)) {
        if (has_workload(search->view, service, &kind_deployment) ||
            has_workload(search->view, service, &kind_stateful_set))
            continue;
        struct vol_user *user = user_make(search, service);
        user->declares = true;
        user->use = (struct vol_use){.claim = cor_name(search->claim), .is_writable = true};
    }
}

int vol_compare_creation(const json_t *a, const json_t *b)
{
    return strcmp(cor_get_str_or(a, "", "metadata", "creationTimestamp"),
                  cor_get_str_or(b, "", "metadata", "creationTimestamp"));
}

static int compare_users(const void *left, const void *right)
{
    const json_t *a = ((const struct vol_user *)left)->root;
    const json_t *b = ((const struct vol_user *)right)->root;
    return vol_compare_creation(a, b) ?: vol_compare_workloads(a, b);
}

struct vol_users *vol_users_new(const struct cor_view *view, const json_t *claim)
{
    struct vol_users *users = cor_alloc(sizeof *users);
    users->nodes = cor_object_new();
    json_auto_t *positions = cor_object_new();
    struct search search = {view, claim, users, .positions = positions};

    vol_visit_pods(view, claim, add_pod, &search);
    cor_auto_free char *prefix = vol_claim_prefix_new(cor_name(claim));
    for (const struct cor_watch *const *watch = vol_workload_watches; *watch; watch++) {
        if (*watch == &vol_pods || !cor_view_shows(view, (*watch)->kind))
            continue;
        add_workloads(&search, *watch, cor_name(claim));
        if (prefix && (*watch)->indexes[0] == &sets_by_claim)
            add_workloads(&search, *watch, prefix);
    }
    if (cor_view_shows(view, &kind_app_service)) {
        add_app_services(&search, cor_name(claim));
        add_app_services(&search, prefix);
    }
    if (users->len > 0)
        qsort(users->items, users->len, sizeof *users->items, compare_users);
    return users;
}

void vol_users_free(struct vol_users *users)
{
    if (!users)
        return;
    json_decref(users->nodes);
    free(users->items);
    free(users);
}

int vol_compare_workloads(const json_t *a, const json_t *b)
{
    return strcmp(cor_kind_name(a), cor_kind_name(b))
               ?: strcmp(cor_name(a), cor_name(b))
               ?: strcmp(cor_get_str_or(a, "", "apiVersion"), cor_get_str_or(b, "", "apiVersion"));
}
