#include "shared/claims/users.h"

#include "meta/values.h"
#include "shared/claims/watches.h"

#include <stdlib.h>
#include <string.h>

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
    if (cor_is_kind(object, &kind_replica_set))
        return kind == &kind_deployment ? kind : NULL;
    bool makes_pods = kind && kind != &kind_pod && kind != &kind_deployment;
    return cor_is_kind(object, &kind_pod) && makes_pods && cor_view_shows(view, kind) ? kind : NULL;
}

/* One whose owner has gone is a root too, which declares nothing: it is about to be collected. */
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

/* Unless every volume that names the claim is read-only. An ephemeral one names none. */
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
    if (cor_is_kind(root, &kind_pod))
        add_declaration(search, root);

    struct vol_user *user = user_make(search, root);
    const char *node = add_node(search->users, pod);
    user->node = user->live_pods == 0 || user->node == node ? node : NULL;
    user->has_live_writer |= writes_to(pod, cor_name(search->claim));
    user->live_pods++;
}

static char *ephemeral_claim_new(const json_t *pod, const json_t *volume)
{
    if (!cor_has(volume, "ephemeral"))
        return NULL;
    return cor_format("%s-%s", cor_name(pod), cor_get_str_or(volume, "", "name"));
}

json_t *vol_pod_claims_new(const json_t *pod)
{
    json_t *claims = cor_array_new();
    cor_each (volume, cor_get(pod, "spec", "volumes")) {
        cor_auto_free char *ephemeral = ephemeral_claim_new(pod, volume);
        const char *claim = cor_get_str_or(volume, ephemeral, "persistentVolumeClaim", "claimName");
        if (claim)
            cor_push(claims, cor_str_new(claim));
    }
    return claims;
}

/* The pod that the claim was made for, unless that pod also names it outright; or NULL. */
static const json_t *ephemeral_owner(const struct cor_view *view, const json_t *claim)
{
    const char *name = cor_get_str(cor_controller_of(claim), "name");
    const json_t *pod =
        name ? cor_view_get(view, &kind_pod, (struct cor_key){cor_namespace(claim), name}) : NULL;
    if (!pod || !cor_is_controlled_by(claim, pod))
        return NULL;

    bool is_its_own = false;
    cor_each (volume, cor_get(pod, "spec", "volumes")) {
        cor_auto_free char *ephemeral = ephemeral_claim_new(pod, volume);
        is_its_own |= cor_str_equal(ephemeral, cor_name(claim));
        if (cor_is(volume, cor_name(claim), "persistentVolumeClaim", "claimName"))
            return NULL;
    }
    return is_its_own ? pod : NULL;
}

void vol_visit_pods(const struct cor_view *view, const json_t *claim,
                    void (*visit)(void *arg, const json_t *pod), void *arg)
{
    cor_view_visit(view, &kind_pod, &vol_pods_by_claim, cor_namespace(claim), cor_name(claim),
                   visit, arg);
    const json_t *owner = ephemeral_owner(view, claim);
    if (owner)
        visit(arg, owner);
}

static void add_filed(struct search *search, const struct cor_kind *kind,
                      const struct cor_index *index, const char *value)
{
    cor_each (workload,
              cor_view_find(search->view, kind, index, cor_namespace(search->claim), value))
        add_declaration(search, workload);
}

static void add_workloads(struct search *search, const struct cor_kind *kind)
{
    const char *claim = cor_name(search->claim);
    if (kind == &kind_stateful_set || kind == &kind_tapp || kind == &kind_old_tapp) {
        cor_auto_free char *stem = vol_claim_stem_new(claim);
        add_filed(search, kind, &vol_sets_by_claim_or_stem, claim);
        add_filed(search, kind, &vol_sets_by_claim_or_stem, stem);
    } else if (kind == &kind_job) {
        add_filed(search, kind, &vol_jobs_by_claim, claim);
    } else {
        add_filed(search, kind, &vol_workloads_by_claim, claim);
    }
}

static int compare_users(const void *left, const void *right)
{
    const json_t *a = ((const struct vol_user *)left)->root;
    const json_t *b = ((const struct vol_user *)right)->root;
    return strcmp(cor_get_str_or(a, "", "metadata", "creationTimestamp"),
                  cor_get_str_or(b, "", "metadata", "creationTimestamp"))
               ?: vol_compare_workloads(a, b);
}

struct vol_users *vol_users_new(const struct cor_view *view, const json_t *claim)
{
    struct vol_users *users = cor_alloc(sizeof *users);
    users->nodes = cor_object_new();
    json_auto_t *positions = cor_object_new();
    struct search search = {view, claim, users, .positions = positions};

    vol_visit_pods(view, claim, add_pod, &search);
    for (const struct cor_kind *const *kind = vol_workload_kinds; *kind; kind++) {
        if (*kind != &kind_pod && cor_view_shows(view, *kind))
            add_workloads(&search, *kind);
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
