#include "shared/claims/placement.h"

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

static struct vol_placement pin_of(const json_t *spec)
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
    for (size_t i = 0; i < COR_COUNT(ways); i++) {
        if (ways[i].pin && *ways[i].pin)
            return ways[i];
    }
    return (struct vol_placement){0};
}

struct vol_placement vol_placement_of(const json_t *spec)
{
    struct vol_placement placement = pin_of(spec);
    const json_t *terms = cor_get(spec, "affinity", "podAffinity", VOL_REQUIRED);
    placement.follows = cor_find(terms, "topologyKey", VOL_HOSTNAME_LABEL);
    return placement;
}

struct vol_placement vol_placement_in_common(struct vol_placement a, struct vol_placement b)
{
    bool agree = cor_str_equal(a.pin, b.pin) && a.is_by_label == b.is_by_label;
    return (struct vol_placement){agree ? a.pin : NULL, a.is_by_label, a.follows && b.follows};
}

bool vol_placements_are_apart(struct vol_placement a, struct vol_placement b)
{
    return a.pin && b.pin && a.is_by_label == b.is_by_label && !cor_str_equal(a.pin, b.pin);
}
