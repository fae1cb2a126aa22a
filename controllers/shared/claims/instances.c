#include "shared/claims/instances.h"

#include "meta/values.h"
#include "shared/workload.h"
#include "tkestack/kinds.h"

#include <stdlib.h>
#include <string.h>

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
    int64_t replicas = cor_get_int(tapp, 0, "spec", "replicas");
    return replicas > 0 ? replicas : 0;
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

const json_t *vol_tapp_spec(const json_t *tapp, const char *template)
{
    if (cor_str_equal(template, "default"))
        return cor_get_object(tapp, "spec", "template", "spec");
    return cor_get_object(tapp, "spec", "templatePool", template, "spec");
}

const json_t *vol_instance_spec(const json_t *workload, const char *id)
{
    if (cor_is_kind(workload, &kind_stateful_set)) {
        int64_t first = cor_get_int(workload, 0, "spec", "ordinals", "start");
        bool exists = is_in_range(id, first, workload_replicas(workload));
        return exists ? cor_get_object(workload, "spec", "template", "spec") : NULL;
    }
    if (!vol_is_tapp(workload) || !is_instance(workload, id))
        return NULL;
    return vol_tapp_spec(
        workload, cor_get_str_or(workload, default_template(workload), "spec", "templates", id));
}

static void count(json_t *counts, const char *template, int64_t instances)
{
    cor_set_int(counts, cor_get_int(counts, 0, template) + instances, template);
}

json_t *vol_tapp_counts_new(const json_t *tapp)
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
bool vol_tapp_is_completed(const json_t *tapp)
{
    int64_t generation = cor_generation(tapp);
    return cor_is_among(cor_get_str_or(tapp, "", "status", "appStatus"),
                        COR_STRINGS("Succ", "Failed", "Killed")) &&
           cor_get_int(tapp, generation, "status", "observedGeneration") >= generation;
}
