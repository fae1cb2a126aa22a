#include "shared/hybrid/works.h"

#include "builtin/kinds.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/settings.h"
#include "shared/hybrid/wrappers.h"

#include <ctype.h>

#define SELECTIVELY_ORPHAN "SelectivelyOrphan"

static const char *const strategy_types[] = {
    [HYB_STRATEGY_UPDATE] = "Update",
    [HYB_STRATEGY_APPLY] = "ServerSideApply",
    [HYB_STRATEGY_FORCE_APPLY] = "ServerSideApply",
    [HYB_STRATEGY_CREATE_ONLY] = "CreateOnly",
    [HYB_STRATEGY_READ_ONLY] = "ReadOnly",
};

/* A kind that only the cluster serves gets a guess, until the agent reports its true plural. */
static char *plural_new(const struct cor_view *view, const json_t *work, const json_t *manifest)
{
    const json_t *reported = cor_get(hyb_manifest_status(work, manifest), "resourceMeta");
    struct cor_served_kind served;
    struct cor_error ignored;
    if (meta_get_nonempty(reported, "resource"))
        return cor_str_copy(cor_get_str(reported, "resource"));
    if (hyb_discover(view, manifest, &served, &ignored))
        return cor_str_copy(served.plural);

    const struct cor_kind *listed = hyb_listed_kind_of(view, manifest);
    char *plural =
        listed ? cor_str_copy(listed->plural) : cor_format("%ss", cor_kind_name(manifest));
    for (char *at = plural; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return plural;
}

static json_t *identifier_new(const struct cor_view *view, const json_t *work,
                              const json_t *manifest)
{
    cor_auto_free char *group = hyb_group_new(manifest);
    cor_auto_free char *plural = plural_new(view, work, manifest);
    json_t *identifier = cor_object_new();
    cor_set_str(identifier, group, "group");
    cor_set_str(identifier, plural, "resource");
    cor_set_str(identifier, cor_namespace(manifest), "namespace");
    cor_set_str(identifier, cor_name(manifest), "name");
    return identifier;
}

/* A Go client that rewrites the work drops the empty members. */
static bool identifies(const json_t *stored, const json_t *identifier)
{
    cor_each_member (key, value, identifier) {
        if (!cor_is(value, cor_get_str_or(stored, "", key)))
            return false;
    }
    return true;
}

/* Past the last if there is none. */
static size_t config_position(const json_t *work, const json_t *identifier)
{
    const json_t *configs = cor_get_array(work, "spec", "manifestConfigs");
    cor_each (config, configs) {
        if (identifies(cor_get(config, "resourceIdentifier"), identifier))
            return cor_index_of(config);
    }
    return cor_len(configs);
}

enum hyb_strategy hyb_strategy_of(const struct cor_view *view, const json_t *work,
                                  const json_t *manifest)
{
    json_auto_t *identifier = identifier_new(view, work, manifest);
    const json_t *configs = cor_get(work, "spec", "manifestConfigs");
    const json_t *stored =
        cor_get(cor_at(configs, config_position(work, identifier)), "updateStrategy");

    enum hyb_strategy strategy = HYB_STRATEGY_READ_ONLY;
    while (strategy != HYB_STRATEGY_UNSET && !cor_is(stored, strategy_types[strategy], "type"))
        strategy--;
    bool is_forced = cor_get_bool(stored, false, "serverSideApply", "force");
    return strategy == HYB_STRATEGY_FORCE_APPLY && !is_forced ? HYB_STRATEGY_APPLY : strategy;
}

json_t *hyb_config_edit(const struct cor_view *view, json_t *work, const json_t *manifest)
{
    json_auto_t *identifier = identifier_new(view, work, manifest);
    json_t *configs = cor_edit_array(work, "spec", "manifestConfigs");
    cor_each_edit (config, configs) {
        if (identifies(cor_get(config, "resourceIdentifier"), identifier))
            return config;
    }
    json_t *config = cor_object_new();
    cor_set(config, identifier, "resourceIdentifier");
    cor_push(configs, config);
    return config;
}

void hyb_config_remove(const struct cor_view *view, json_t *work, const json_t *manifest)
{
    json_auto_t *identifier = identifier_new(view, work, manifest);
    cor_remove_at(cor_edit(work, "spec", "manifestConfigs"), config_position(work, identifier));
}

void hyb_set_strategy(json_t *config, enum hyb_strategy strategy)
{
    json_t *stored = cor_edit_object(config, "updateStrategy");
    bool is_forced = strategy == HYB_STRATEGY_FORCE_APPLY;
    cor_set_str(stored, strategy_types[strategy], "type");
    if (strategy != HYB_STRATEGY_APPLY && !is_forced)
        cor_unset(stored, "serverSideApply");
    else if (cor_get_bool(stored, false, "serverSideApply", "force") != is_forced)
        cor_set_bool(stored, is_forced, "serverSideApply", "force");
}

bool hyb_is_orphaned(const struct cor_view *view, const json_t *work, const json_t *manifest)
{
    const json_t *option = cor_get(work, "spec", "deleteOption");
    json_auto_t *identifier = identifier_new(view, work, manifest);
    cor_each (rule, cor_get(option, "selectivelyOrphans", "orphaningRules")) {
        if (identifies(rule, identifier) && cor_is(option, SELECTIVELY_ORPHAN, "propagationPolicy"))
            return true;
    }
    return cor_is(option, "Orphan", "propagationPolicy");
}

void hyb_orphan(const struct cor_view *view, json_t *work, const json_t *manifest)
{
    if (hyb_is_orphaned(view, work, manifest))
        return;
    json_t *option = cor_edit_object(work, "spec", "deleteOption");
    cor_set_str(option, SELECTIVELY_ORPHAN, "propagationPolicy");
    cor_push(option, identifier_new(view, work, manifest), "selectivelyOrphans", "orphaningRules");
}

size_t hyb_namespace_position(const json_t *work)
{
    const char *ns = cor_namespace(hyb_payload_at(work, 0));
    size_t position = 1;
    for (; position < hyb_payload_count(work); position++) {
        const json_t *manifest = hyb_payload_at(work, position);
        if (cor_is_kind(manifest, &kind_namespace) && cor_str_equal(cor_name(manifest), ns))
            break;
    }
    return position;
}

/* A condition that names no generation can be trusted only while there has been just one. */
bool hyb_work_is_observed(const json_t *work)
{
    const json_t *applied = cor_condition_of(work, "Applied");
    return applied && cor_get_int(applied, 1, "observedGeneration") == cor_generation(work);
}

const json_t *hyb_manifest_status(const json_t *work, const json_t *manifest)
{
    cor_each (status, cor_get(work, "status", "resourceStatus", "manifests")) {
        if (cor_is(status, cor_kind_name(manifest), "resourceMeta", "kind") &&
            cor_is(status, cor_name(manifest), "resourceMeta", "name"))
            return status;
    }
    return NULL;
}

const json_t *hyb_manifest_condition(const json_t *work, const json_t *manifest, const char *type)
{
    return cor_find(cor_get(hyb_manifest_status(work, manifest), "conditions"), "type", type);
}
