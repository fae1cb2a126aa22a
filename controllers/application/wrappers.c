#include "application/internal.h"
#include "hybrid/agent.h"

const struct cor_index appl_index_source = {
    .field = ANNOTATION_FIELD(HYB_SOURCE_OBJECT),
    .spans_namespaces = true,
};

/* All that appl_is_same_copy() compares. NULL if `copy` is malformed. */
static json_t *content_new(const json_t *copy)
{
    struct cor_error ignored;
    json_t *content = hyb_normalised_new(copy, &ignored);
    if (!content)
        return NULL;
    cor_set_annotation(content, HYB_DISCOVERY, cor_annotation(copy, HYB_DISCOVERY));
    cor_set_annotation(content, HYB_DISCOVERY_CLUSTER_SCOPED,
                       cor_annotation(copy, HYB_DISCOVERY_CLUSTER_SCOPED));
    return content;
}

bool appl_is_same_copy(const json_t *a, const json_t *b)
{
    json_auto_t *content_a = content_new(a);
    json_auto_t *content_b = content_new(b);
    return content_a && cor_equal(content_a, content_b);
}

const json_t *appl_answer_in(const json_t *work)
{
    const json_t *answer = cor_condition_of(work, AGENT_DISCOVERED);
    return cor_get_int(answer, -1, "observedGeneration") == cor_generation(work) ? answer : NULL;
}

/* The value under which `appl_index_copy` files a wrapper whose copy has that hash. */
static char *value_new(const struct cor_sha256 *hash, enum appl_progress progress)
{
    return cor_format("%s %d", hash->hex, progress);
}

static void add_value(json_t *values, const struct cor_sha256 *hash, enum appl_progress progress)
{
    cor_auto_free char *value = value_new(hash, progress);
    cor_push(values, cor_str_new(value));
}

static void index_copy(const json_t *wrapper, json_t *values)
{
    json_auto_t *content = content_new(hyb_application_in(wrapper));
    if (!content || cor_is_deleting(wrapper) ||
        !has_all_members(cor_labels(wrapper), cor_labels(content)))
        return;

    struct cor_sha256 hash = cor_json_sha256(content);
    add_value(values, &hash, APPL_SENT);
    if (cor_is(appl_answer_in(wrapper), "True", "status"))
        add_value(values, &hash, APPL_FINISHED);
}

const struct cor_index appl_index_copy = {
    .field = ANNOTATION_FIELD(HYB_SOURCE_OBJECT),
    .compute = index_copy,
    .spans_namespaces = true,
};

static void count_key(void *counts, struct cor_key key)
{
    cor_set_int(counts, cor_get_int(counts, 0, key.ns) + 1, key.ns);
}

static json_t *counts_new(const struct cor_view *view, const struct cor_index *index,
                          const char *value)
{
    json_t *counts = cor_object_new();
    hyb_each_wrapper_kind (kind)
        hyb_visit_keys(view, kind, index, value, count_key, counts);
    return counts;
}

json_t *appl_wrapper_counts_new(const struct cor_view *view, struct cor_key key)
{
    cor_auto_free char *source = cor_format("%s/%s", key.ns, key.name);
    return counts_new(view, &appl_index_source, source);
}

json_t *appl_settled_new(const struct cor_view *view, const json_t *copy, const json_t *counts,
                         enum appl_progress progress)
{
    json_auto_t *content = content_new(copy);
    if (!content)
        return cor_object_new();
    struct cor_sha256 hash = cor_json_sha256(content);
    cor_auto_free char *value = value_new(&hash, progress);
    json_t *settled = counts_new(view, &appl_index_copy, value);
    cor_each_member (ns, unused, settled) {
        if (cor_get_int(counts, 0, ns) > 1)
            cor_unset(settled, ns);
    }
    return settled;
}

struct search {
    const struct cor_view *view;
    const struct cor_kind *kind;
    const json_t *namespaces;
    json_t *found;
};

static void consider(void *arg, struct cor_key key)
{
    const struct search *search = arg;
    if (!cor_has(search->namespaces, key.ns))
        return;
    const json_t *wrapper = cor_view_get(search->view, search->kind, key);
    if (hyb_application_in(wrapper) && !cor_is_deleting(wrapper))
        cor_list_add(search->found, wrapper);
}

json_t *appl_wrappers_new(const struct cor_view *view, struct cor_key key, const json_t *namespaces)
{
    json_t *found = cor_array_new();
    if (cor_len(namespaces) == 0)
        return found;

    cor_auto_free char *source = cor_format("%s/%s", key.ns, key.name);
    hyb_each_wrapper_kind (kind) {
        struct search search = {view, kind, namespaces, found};
        hyb_visit_keys(view, kind, &appl_index_source, source, consider, &search);
    }
    cor_list_sort(found, cor_compare_age);
    return found;
}
