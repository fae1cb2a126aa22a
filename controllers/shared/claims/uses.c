/* The claims that a workload declares in its own spec, and for how many pods. */
#include "shared/claims/claims.h"

#include "meta/values.h"
#include "shared/pod.h"
#include "shared/workload.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

bool vol_is_tapp(const json_t *object)
{
    return cor_is_kind(object, &kind_tapp) || cor_is_kind(object, &kind_old_tapp);
}

/* Placement. */

/* The value of a requirement that `key` be in a list of one; or NULL. */
static const char *only_value(const json_t *requirements, const char *key)
{
    cor_each (requirement, requirements) {
        const json_t *values = cor_get_array(requirement, "values");
        if (cor_is(requirement, key, "key") && cor_is(requirement, "In", "operator") &&
            cor_len(values) == 1)
            return cor_as_str(cor_at(values, 0));
    }
    return NULL;
}

static struct vol_placement placement_of(const json_t *spec)
{
    const json_t *terms =
        cor_get_array(spec, "affinity", "nodeAffinity", VOL_REQUIRED, "nodeSelectorTerms");
    const json_t *term = cor_len(terms) == 1 ? cor_at(terms, 0) : NULL;
    const struct vol_placement ways[] = {
        {cor_get_str(spec, "nodeName"), .is_by_label = false},
        {cor_get_str(spec, "nodeSelector", VOL_HOSTNAME_LABEL), .is_by_label = true},
        {only_value(cor_get(term, "matchFields"), "metadata.name"), .is_by_label = false},
        {only_value(cor_get(term, "matchExpressions"), VOL_HOSTNAME_LABEL), .is_by_label = true},
    };

    struct vol_placement placement = {0};
    for (size_t i = 0; i < COR_COUNT(ways) && !placement.pin; i++) {
        if (meta_nonempty(ways[i].pin))
            placement = ways[i];
    }
    const json_t *affinities = cor_get(spec, "affinity", "podAffinity", VOL_REQUIRED);
    placement.follows = cor_find(affinities, "topologyKey", VOL_HOSTNAME_LABEL);
    return placement;
}

/* What holds for the pods of both. */
static struct vol_placement placement_in_common(struct vol_placement a, struct vol_placement b)
{
    bool agree = cor_str_equal(a.pin, b.pin) && a.is_by_label == b.is_by_label;
    return (struct vol_placement){agree ? a.pin : NULL, a.is_by_label, a.follows && b.follows};
}

/*
 * Instances: the numbered pods of StatefulSets and TApps. Nothing here takes time in proportion to
 * `replicas`. A TApp may have no schema, so a field of the wrong type counts as absent.
 */

enum {
    MOST_DIGITS = 18, /* that always fit in 64 bits */
};

/* -1 unless `id` is a plain decimal. */
static int64_t number_of(const char *id)
{
    size_t digits = strspn(id, "0123456789");
    bool is_plain = digits > 0 && digits <= MOST_DIGITS && !id[digits] && (*id != '0' || !id[1]);
    return is_plain ? strtoll(id, NULL, 10) : -1;
}

static bool is_in_range(const char *id, int64_t first, int64_t count)
{
    return first >= 0 && number_of(id) >= first && number_of(id) - first < count;
}

static int64_t replicas_of(const json_t *tapp)
{
    return MAX(cor_get_int(tapp, 0, "spec", "replicas"), 0);
}

static bool is_killed(const json_t *tapp, const char *id)
{
    return cor_is(tapp, "Killed", "spec", "statuses", id);
}

static bool is_instance(const json_t *tapp, const char *id)
{
    return is_in_range(id, 0, replicas_of(tapp)) && !is_killed(tapp, id);
}

static const char *default_template(const json_t *tapp)
{
    return meta_get_nonempty(tapp, "spec", "defaultTemplateName") ?: "default";
}

/* The pod spec of the template of that name, or NULL. */
static const json_t *tapp_spec(const json_t *tapp, const char *template)
{
    if (cor_str_equal(template, "default"))
        return cor_get_object(tapp, "spec", "template", "spec");
    return cor_get_object(tapp, "spec", "templatePool", template, "spec");
}

/* The pod spec of the instance numbered `id`; NULL if there is no such instance, or it has none. */
static const json_t *instance_spec(const json_t *workload, const char *id)
{
    if (cor_is_kind(workload, &kind_stateful_set)) {
        int64_t first = cor_get_int(workload, 0, "spec", "ordinals", "start");
        bool exists = is_in_range(id, first, workload_replicas(workload));
        return exists ? cor_get_object(workload, "spec", "template", "spec") : NULL;
    }
    if (!vol_is_tapp(workload) || !is_instance(workload, id))
        return NULL;
    return tapp_spec(workload,
                     cor_get_str_or(workload, default_template(workload), "spec", "templates", id));
}

static void count(json_t *counts, const char *template, int64_t instances)
{
    cor_set_int(counts, cor_get_int(counts, 0, template) + instances, template);
}

/* How many instances each template has, by name. With no replicas, the default one has 0. */
static json_t *tapp_counts_new(const json_t *tapp)
{
    json_t *counts = cor_object_new();
    int64_t rest = replicas_of(tapp);
    cor_each_member (id, unused, cor_get(tapp, "spec", "statuses"))
        rest -= is_in_range(id, 0, replicas_of(tapp)) && is_killed(tapp, id);
    cor_each_member (id, template, cor_get(tapp, "spec", "templates")) {
        if (cor_as_str(template) && is_instance(tapp, id)) {
            count(counts, cor_as_str(template), 1);
            rest--;
        }
    }
    if (rest > 0 || replicas_of(tapp) == 0)
        count(counts, default_template(tapp), rest);
    return counts;
}

/* An edit can start a TApp again, and until its controller has seen that, the status is old. */
static bool tapp_is_completed(const json_t *tapp)
{
    int64_t generation = cor_generation(tapp);
    return cor_is_among(cor_get_str_or(tapp, "", "status", "appStatus"),
                        COR_STRINGS("Succ", "Failed", "Killed")) &&
           cor_get_int(tapp, generation, "status", "observedGeneration") >= generation;
}

/* Uses. */

static bool has_running_container(const json_t *pod)
{
    for (const char *const *list = COR_STRINGS("containerStatuses", "initContainerStatuses",
                                               "ephemeralContainerStatuses");
         *list; list++) {
        cor_each (container, cor_get(pod, "status", *list)) {
            if (cor_has(container, "state", "running"))
                return true;
        }
    }
    return false;
}

bool vol_pod_is_live(const json_t *pod)
{
    return !pod_has_ended(pod) && (!cor_is_deleting(pod) || has_running_container(pod));
}

static bool has_ended(const json_t *workload)
{
    if (cor_is_deleting(workload))
        return true;
    if (cor_is_kind(workload, &cor_kind_pod))
        return !vol_pod_is_live(workload);
    if (cor_is_kind(workload, &cor_kind_job))
        return job_has_ended(workload);
    return vol_is_tapp(workload) && tapp_is_completed(workload);
}

static int64_t pods_of_job(const json_t *job)
{
    if (cor_get_bool(job, false, "spec", "suspend"))
        return 0;
    int64_t parallelism = cor_get_int(job, 1, "spec", "parallelism");
    int64_t completions = cor_get_int(job, parallelism, "spec", "completions");
    return MAX(MIN(parallelism, completions), 0);
}

/* Of any workload but a TApp. */
static int64_t pods_of(const json_t *workload)
{
    if (cor_is_kind(workload, &cor_kind_cron_job)) {
        bool is_suspended = cor_get_bool(workload, false, "spec", "suspend");
        return is_suspended ? 0 : pods_of_job(cor_get(workload, "spec", "jobTemplate"));
    }
    if (cor_is_kind(workload, &cor_kind_pod) || cor_is_kind(workload, &kind_daemon_set))
        return 1;
    if (cor_is_kind(workload, &cor_kind_job))
        return pods_of_job(workload);
    return MAX(workload_replicas(workload), 0);
}

/* Of any workload but a TApp. */
static const json_t *pod_spec_of(const json_t *workload)
{
    if (cor_is_kind(workload, &cor_kind_pod))
        return cor_get(workload, "spec");
    if (cor_is_kind(workload, &cor_kind_cron_job))
        return cor_get(workload, "spec", "jobTemplate", "spec", "template", "spec");
    return cor_get(workload, "spec", "template", "spec");
}

/* The use of a claim that so many pods of `spec` mount read-only. The caller fills in the claim. */
static struct vol_use use_by(const json_t *workload, const json_t *spec, int64_t pods)
{
    /* The server allows the other kinds no choice: a Job's pods end, and the rest restart. */
    bool has_choice = cor_is_kind(workload, &cor_kind_pod) || vol_is_tapp(workload);
    bool restarts =
        !has_choice || cor_str_equal(cor_get_str_or(spec, "Always", "restartPolicy"), "Always");
    bool is_periodic = cor_is_kind(workload, &cor_kind_cron_job);
    return (struct vol_use){
        .pods = pods,
        .is_per_node = cor_is_kind(workload, &kind_daemon_set),
        .is_endless = restarts && !cor_is_kind(workload, &cor_kind_job) && !is_periodic,
        .is_periodic = is_periodic,
        .placement = placement_of(spec),
    };
}

/*
 * Adds one use for each claim that `spec` names. Several of its volumes may name one claim, and the
 * use is writable if any of them is. Volumes whose names are keys of `replaced` do not count.
 */
static void add_uses(struct vol_uses **uses, const json_t *spec, const json_t *replaced,
                     struct vol_use read_only)
{
    size_t most = (*uses)->len + cor_len(cor_get(spec, "volumes"));
    *uses = cor_resize(*uses, 1, sizeof **uses + most * sizeof read_only);
    json_auto_t *positions = cor_object_new();
    cor_each (volume, cor_get(spec, "volumes")) {
        read_only.claim = meta_get_nonempty(volume, "persistentVolumeClaim", "claimName");
        if (!read_only.claim || cor_has(replaced, cor_get_str(volume, "name")))
            continue;
        if (!cor_has(positions, read_only.claim)) {
            cor_set_int(positions, (int64_t)(*uses)->len, read_only.claim);
            (*uses)->items[(*uses)->len++] = read_only;
        }
        struct vol_use *use = &(*uses)->items[cor_get_int(positions, 0, read_only.claim)];
        use->is_writable |= !cor_get_bool(volume, false, "persistentVolumeClaim", "readOnly");
        use->writers = use->is_writable ? use->pods : 0;
    }
}

static int compare_uses(const void *a, const void *b)
{
    return strcmp(((const struct vol_use *)a)->claim, ((const struct vol_use *)b)->claim);
}

/* Several templates of a TApp may name one claim. */
static void sort_and_merge(struct vol_uses *uses)
{
    qsort(uses->items, uses->len, sizeof *uses->items, compare_uses);
    size_t len = 0;
    for (const struct vol_use *next = uses->items; next < uses->items + uses->len; next++) {
        if (len == 0 || compare_uses(&uses->items[len - 1], next) != 0) {
            uses->items[len++] = *next;
            continue;
        }
        struct vol_use *use = &uses->items[len - 1];
        use->pods += next->pods;
        use->writers += next->writers;
        use->is_writable |= next->is_writable;
        use->is_endless |= next->is_endless;
        use->placement = placement_in_common(use->placement, next->placement);
    }
    uses->len = len;
}

static bool may_have_claim_templates(const json_t *workload)
{
    return cor_is_kind(workload, &kind_stateful_set) || vol_is_tapp(workload);
}

struct vol_uses *vol_named_uses_new(const json_t *workload)
{
    struct vol_uses *uses = cor_alloc(sizeof *uses);
    if (has_ended(workload))
        return uses;

    /* A claim template takes the place of a volume with its name. */
    json_auto_t *replaced = cor_object_new();
    if (may_have_claim_templates(workload)) {
        cor_each (template, cor_get(workload, "spec", "volumeClaimTemplates"))
            meta_add_key(replaced, cor_name(template));
    }

    if (vol_is_tapp(workload)) {
        json_auto_t *counts = tapp_counts_new(workload);
        cor_each_member (template, count, counts) {
            const json_t *spec = tapp_spec(workload, template);
            add_uses(&uses, spec, replaced, use_by(workload, spec, cor_as_int(count, 0)));
        }
    } else {
        const json_t *spec = pod_spec_of(workload);
        add_uses(&uses, spec, replaced, use_by(workload, spec, pods_of(workload)));
    }
    sort_and_merge(uses);
    return uses;
}

const struct vol_use *vol_uses_find(const struct vol_uses *uses, const char *claim)
{
    struct vol_use wanted = {.claim = claim};
    return bsearch(&wanted, uses->items, uses->len, sizeof wanted, compare_uses);
}

void vol_add_template_prefixes(const json_t *workload, json_t *list)
{
    cor_each (template, cor_get(workload, "spec", "volumeClaimTemplates")) {
        cor_auto_free char *prefix = cor_format("%s-%s-", cor_name(template), cor_name(workload));
        cor_push(list, cor_str_new(prefix));
    }
}

char *vol_claim_prefix_new(const char *claim)
{
    const char *dash = strrchr(claim, '-');
    if (!dash || number_of(dash + 1) < 0)
        return NULL;
    return cor_format("%.*s", (int)(dash - claim) + 1, claim);
}

/* The number of the instance that one of its claim templates would give `claim` to, or NULL. */
static const char *instance_id_in(const char *claim, const json_t *workload)
{
    cor_auto_free char *prefix = vol_claim_prefix_new(claim);
    json_auto_t *prefixes = cor_array_new();
    if (may_have_claim_templates(workload))
        vol_add_template_prefixes(workload, prefixes);
    return prefix && meta_contains(prefixes, prefix) ? claim + strlen(prefix) : NULL;
}

static bool is_scaled_to_zero(const json_t *set)
{
    return (vol_is_tapp(set) ? replicas_of(set) : workload_replicas(set)) == 0;
}

/*
 * A set that is scaled to zero is only stopped, and does not say how many instances it had. So it
 * declares every claim that its claim templates could have made, each for no pods.
 */
bool vol_declares(const json_t *workload, const char *claim, struct vol_use *use)
{
    cor_auto_free struct vol_uses *uses = vol_named_uses_new(workload);
    const struct vol_use *named = vol_uses_find(uses, claim);
    const char *id = has_ended(workload) ? NULL : instance_id_in(claim, workload);
    const json_t *instance = id ? instance_spec(workload, id) : NULL;
    bool is_kept = id && is_scaled_to_zero(workload);
    if (!named && !instance && !is_kept)
        return false;

    *use = named ? *named : use_by(workload, instance, instance ? 1 : 0);
    use->claim = claim;
    use->is_writable |= instance || is_kept;
    if (instance)
        use->writers = MAX(use->writers, 1);
    return true;
}
