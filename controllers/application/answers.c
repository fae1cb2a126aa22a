#include "application/internal.h"
#include "hybrid/agent.h"

/* How many of `components` each cluster has reported, by its namespace. */
static json_t *counts_new(const json_t *components)
{
    json_t *counts = cor_object_new();
    cor_each (ref, components) {
        const char *ns = cor_get_str(ref, "namespace");
        if (hyb_wrapper_kind_of(ref))
            cor_set_int(counts, cor_get_int(counts, 0, ns) + 1, ns);
    }
    return counts;
}

static bool is_over_limit(const json_t *counts, const char *ns)
{
    return cor_get_int(counts, 0, ns) > AGENT_MOST_REPORTS;
}

json_t *appl_within_limit_new(const json_t *components)
{
    json_auto_t *counts = counts_new(components);
    json_t *kept = cor_array_new();
    cor_each (ref, components) {
        if (!hyb_wrapper_kind_of(ref) || !is_over_limit(counts, cor_get_str(ref, "namespace")))
            cor_append(kept, ref);
    }
    return kept;
}

/* Only Coracle's agent says when it has finished, and it reads only ManifestWorks. */
static bool will_answer(const struct cor_view *view, const json_t *cluster)
{
    return cor_condition_of(cluster, HYB_AGENT_CONNECTED) && hyb_cluster_is_accepted(cluster) &&
           hyb_cluster_is_available(cluster) && hyb_wrapper_kind(view) == &kind_manifest_work;
}

/* `work` has the present Application, or is NULL. */
static struct health answer_of(const json_t *work)
{
    const json_t *answer = cor_condition_of(work, AGENT_DISCOVERED);
    bool is_current = cor_get_int(answer, -1, "observedGeneration") == cor_generation(work);
    if (is_current && cor_is(answer, "True", "status"))
        return (struct health){.state = HEALTH_HEALTHY};
    if (is_current && cor_is(answer, "False", "status"))
        return health_make(HEALTH_FAILED, "%s",
                           meta_get_nonempty(answer, "message") ?: "its agent cannot search");
    return health_make(HEALTH_PROGRESSING, "its agent has yet to answer the search");
}

void appl_tally_answers(const struct cor_view *view, const json_t *app, const json_t *targets,
                        const json_t *components, struct tally *answers)
{
    json_auto_t *counts = counts_new(components);
    json_auto_t *sent = appl_current_wrappers_new(view, app);
    json_auto_t *namespaces = cor_sorted_keys_new(targets);
    cor_each (each, namespaces) {
        const char *ns = cor_as_str(each);
        struct health health = answer_of(cor_at(cor_get(sent, ns), 0));
        if (is_over_limit(counts, ns))
            health =
                health_make(HEALTH_FAILED, "it reports more than %d objects", AGENT_MOST_REPORTS);
        else if (!will_answer(view, hyb_cluster_in(view, ns)))
            continue;
        tally_add(answers, ns, &health);
    }
}
