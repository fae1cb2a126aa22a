#include "assembler/internal.h"

const struct cor_index asm_hybrid_rules_by_cluster = {.field = "spec.targets.name"};
const struct cor_index asm_ocm_rules_by_cluster = {.field = "spec.clusters.name"};

static const char *stated_type(const json_t *source)
{
    return meta_nonempty(cor_annotation(source, HYB_DEPLOYER_TYPE));
}

static bool covers(const json_t *patterns, const char *text)
{
    return meta_contains(patterns, "*") || meta_contains(patterns, text);
}

static bool can_deploy(const json_t *deployer, const struct asm_component *component)
{
    const char *type = stated_type(component->source);
    if (!hyb_deployer_is_local(deployer) ||
        (type && !cor_str_equal(type, hyb_deployer_type(deployer))))
        return false;

    cor_each (capability, cor_get(deployer, "spec", "capabilities")) {
        if (covers(cor_get(capability, "apiGroups"), component->kind->group) &&
            covers(cor_get(capability, "resources"), component->served.plural))
            return true;
    }
    return false;
}

static json_t *deployer_new(const struct asm_context *ctx, const struct asm_component *component)
{
    const char *ns = component->key.ns;
    json_auto_t *visible = hyb_visible_deployers_new(ctx->view, ctx->ns);
    cor_each (deployer, visible) {
        if (cor_str_equal(cor_namespace(deployer), ns) && can_deploy(deployer, component))
            return cor_copy(deployer);
    }
    cor_each (deployer, visible) {
        if (hyb_deployer_is_cluster_scoped(deployer) && can_deploy(deployer, component))
            return cor_copy(deployer);
    }
    return hyb_implicit_deployer_new(meta_nonempty(ns) ?: ctx->ns);
}

char *asm_template_type_new(const struct asm_context *ctx, const struct asm_component *component)
{
    json_auto_t *deployer = component->cluster ? NULL : deployer_new(ctx, component);
    return cor_str_copy(stated_type(component->source) ?: hyb_deployer_type(deployer));
}

static bool is_hybrid(const struct cor_kind *rule_kind)
{
    return rule_kind == &kind_hybrid_placement_rule;
}

static const char *cluster_list_of(const struct cor_kind *rule_kind)
{
    return is_hybrid(rule_kind) ? "targets" : "clusters";
}

static bool names_only(const json_t *rule, const struct cor_kind *kind, const json_t *cluster)
{
    const json_t *entries = cor_get_array(rule, "spec", cluster_list_of(kind));
    const char *ns = cor_namespace(cluster);
    return cor_len(cor_get(rule, "spec")) == 1 && cor_len(entries) == 1 &&
           (!*ns || cor_str_equal(hyb_ref_key(cor_at(entries, 0), ns).ns, ns));
}

static const json_t *find_rule(const struct asm_context *ctx, const json_t *cluster)
{
    const struct cor_kind *kind = hyb_rule_kind(ctx->view);
    const struct cor_index *index =
        is_hybrid(kind) ? &asm_hybrid_rules_by_cluster : &asm_ocm_rules_by_cluster;
    cor_each (rule, cor_view_find(ctx->view, kind, index, ctx->ns, cor_name(cluster))) {
        if (!cor_is_deleting(rule) && names_only(rule, kind, cluster))
            return rule;
    }
    return NULL;
}

static json_t *rule_new(const struct cor_kind *kind, struct cor_key key, const json_t *cluster)
{
    json_t *entry = cor_object_new();
    cor_set_str(entry, cor_name(cluster), "name");
    if (is_hybrid(kind))
        cor_set(entry, cor_get(cluster, "apiVersion"), "apiVersion");

    json_t *rule = hyb_object_new(kind, key);
    cor_push(rule, entry, "spec", cluster_list_of(kind));
    return rule;
}

/* A reference by name alone would find a rule of either kind, so both must leave the name free. */
static bool claim_rule_name(struct asm_context *ctx, const char *name)
{
    struct cor_key key = {ctx->ns, name};
    return !hyb_get(ctx->view, &kind_hybrid_placement_rule, key) &&
           !hyb_get(ctx->view, &kind_ocm_placement_rule, key) && meta_add_key(ctx->rules, name);
}

static bool plan_rule(struct asm_context *ctx, const json_t *cluster, const json_t *hdpl,
                      struct cor_error *err)
{
    if (cor_has(ctx->rules, cor_uid(cluster)))
        return true;

    cor_auto_free char *hashed = hyb_hashed_name_new(cor_name(hdpl));
    struct cor_key key = cor_key_of(hdpl);
    if (!claim_rule_name(ctx, key.name)) {
        key.name = hashed;
        if (!claim_rule_name(ctx, hashed))
            return hyb_fail(err, HYB_NAME_CONFLICT, "PlacementRule '%s' says something else",
                            hashed);
    }

    meta_add_key(ctx->rules, cor_uid(cluster));
    json_auto_t *rule = rule_new(hyb_rule_kind(ctx->view), key, cluster);
    cor_plan_create(ctx->plan, rule, "no rule names just this cluster");
    return true;
}

bool asm_plan_placement(struct asm_context *ctx, const struct asm_component *component,
                        const json_t *hdpl, struct cor_error *err)
{
    json_auto_t *want = cor_copy(hdpl);
    if (!component->cluster) {
        json_auto_t *deployer = deployer_new(ctx, component);
        json_t *ref = cor_object_new();
        cor_set_str(ref, cor_name(deployer), "name");
        cor_set_str(ref, cor_namespace(deployer), "namespace");
        cor_push(want, ref, "spec", "placement", "deployers");
        cor_plan_update(ctx->plan, hdpl, want, "placing it on the hub");
        return true;
    }

    const json_t *rule = find_rule(ctx, component->cluster);
    if (!rule)
        return plan_rule(ctx, component->cluster, hdpl, err);
    cor_set_str(want, cor_name(rule), "spec", "placement", "placementRef", "name");
    cor_plan_update(ctx->plan, hdpl, want, "placing it on its cluster");
    return true;
}
