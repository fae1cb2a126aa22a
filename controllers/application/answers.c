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

/* `work` has the present Application, or is NULL. */
static struct cor_health answer_of(const json_t *work)
{
    const json_t *answer = appl_answer_in(work);
    if (cor_is(answer, "True", "status"))
        return (struct cor_health){.state = COR_HEALTH_HEALTHY};
    if (cor_is(answer, "False", "status"))
        return cor_health(COR_HEALTH_FAILED, "%s",
                          meta_get_nonempty(answer, "message") ?: "its agent cannot search");
    return cor_health(COR_HEALTH_PROGRESSING, "its agent has yet to answer the search");
}

/* Those of the `answering` clusters that lack a sole wrapper in which the search has finished. */
static json_t *unfinished_new(const struct cor_view *view, const json_t *copy,
                              const json_t *answering)
{
    json_t *unfinished = cor_object_new();
    if (cor_len(answering) == 0)
        return unfinished;

    json_auto_t *counts = appl_wrapper_counts_new(view, cor_key_of(copy));
    json_auto_t *finished = appl_settled_new(view, copy, counts, APPL_FINISHED);
    cor_each_member (ns, unused, answering) {
        if (!cor_has(finished, ns))
            meta_add_key(unfinished, ns);
    }
    return unfinished;
}

/* The wrappers in those `namespaces` that have `copy`: a mapping from each namespace to a list. */
static json_t *sent_new(const struct cor_view *view, const json_t *copy, const json_t *namespaces)
{
    json_t *sent = cor_object_new();
    json_auto_t *wrappers = appl_wrappers_new(view, cor_key_of(copy), namespaces);
    cor_each (wrapper, wrappers) {
        if (appl_is_same_copy(hyb_application_in(wrapper), copy))
            cor_list_add(cor_edit_array(sent, cor_namespace(wrapper)), wrapper);
    }
    return sent;
}

void appl_tally_answers(const struct cor_view *view, const json_t *app, const json_t *targets,
                        const json_t *components, struct tally *answers)
{
    struct cor_error ignored;
    json_auto_t *copy = appl_copy_new(view, app, &ignored);
    json_auto_t *answering = appl_answering_new(view);
    json_auto_t *unfinished = unfinished_new(view, copy, answering);
    json_auto_t *sent = sent_new(view, copy, unfinished);

    json_auto_t *counts = counts_new(components);
    json_auto_t *namespaces = cor_sorted_keys_new(targets);
    cor_each (each, namespaces) {
        const char *ns = cor_as_str(each);
        struct cor_health health = {.state = COR_HEALTH_HEALTHY};
        if (is_over_limit(counts, ns))
            health = cor_health(COR_HEALTH_FAILED, "it reports more than %d objects",
                                AGENT_MOST_REPORTS);
        else if (!cor_has(answering, ns))
            continue;
        else if (cor_has(unfinished, ns))
            health = answer_of(cor_at(cor_get(sent, ns), 0));
        tally_add(answers, ns, &health);
    }
}
