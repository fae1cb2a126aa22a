#include "deployable/remote.h"

#include "deployable/children.h"
#include "deployable/discovery.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/lookup.h"
#include "hybrid/marks.h"
#include "hybrid/names.h"
#include "hybrid/reasons.h"
#include "hybrid/safety.h"
#include "hybrid/templates.h"
#include "hybrid/wrappers.h"
#include "meta/values.h"

static const struct cor_kind *kind_for_new_wrappers(const struct cor_view *view,
                                                    struct cor_error *err)
{
    const struct cor_kind *kind = hyb_wrapper_kind(view);
    if (!kind)
        hyb_fail(err, HYB_MISSING_API, "the hub serves no kind of wrapper");
    return kind;
}

static bool create(struct dpl_pass *pass, json_t *wrapper, struct cor_error *err)
{
    const json_t *have = hyb_get(pass->view, hyb_wrapper_kind_of(wrapper), cor_key_of(wrapper));
    if (cor_is_deleting(have) && dpl_is_child(pass->view, pass->hdpl, have)) {
        pass->is_unsettled = true;
        return true;
    }
    if (have || !dpl_want(pass, wrapper))
        return dpl_fail_in_the_way(err, wrapper);

    hyb_mark(wrapper, pass->hdpl);
    cor_plan_create(pass->plan, wrapper, "it is missing");
    return true;
}

static void keep_payload(struct dpl_pass *pass, const json_t *wrapper, const json_t *payload)
{
    if (hyb_same_payload(hyb_payload_at(wrapper, 0), payload))
        return;
    json_auto_t *want = cor_copy(wrapper);
    hyb_set_payload(want, 0, payload);
    cor_plan_update(pass->plan, wrapper, want, "its payload differs");
}

/* The main wrapper. */

static bool is_live_wrapper(const json_t *child)
{
    return hyb_wrapper_kind_of(child) && !cor_is_deleting(child);
}

static const json_t *main_wrapper_in(const struct dpl_pass *pass, const char *ns)
{
    cor_each (child, cor_get(pass->children, ns)) {
        if (is_live_wrapper(child) && !dpl_is_copy(child))
            return child;
    }
    return NULL;
}

/* An agent fails to apply a cluster-scoped object that names a namespace. */
static json_t *payload_new(const struct dpl_pass *pass, const struct dpl_placed *placed)
{
    json_t *payload = cor_copy(placed->template);
    cor_set_str(payload, hyb_namespace_for(pass->view, payload, placed->ns), "metadata",
                "namespace");
    if (*cor_name(payload))
        return payload;

    const json_t *sent = hyb_payload_at(placed->child, 0);
    bool has_name = *cor_name(sent) && cor_str_equal(cor_kind_name(sent), cor_kind_name(payload));
    cor_set_str(payload, cor_name(has_name ? sent : pass->hdpl), "metadata", "name");
    return payload;
}

static bool create_main(struct dpl_pass *pass, const char *ns, const json_t *payload,
                        struct cor_error *err)
{
    const struct cor_kind *kind = kind_for_new_wrappers(pass->view, err);
    if (!kind)
        return false;

    cor_auto_free char *prefix =
        hyb_payload_prefix_new(cor_kind_name(payload), cor_key_of(payload));
    json_auto_t *wrapper = hyb_wrapper_new(kind, ns, prefix, pass->hdpl, payload);
    if (dpl_discovery_is(pass->hdpl, HYB_ENABLED) && !dpl_ask_for_discovery(pass, wrapper, err))
        return false;
    return create(pass, wrapper, err);
}

static bool keep_main(struct dpl_pass *pass, const char *type, const json_t *wrapper,
                      const json_t *payload, struct cor_error *err)
{
    dpl_want(pass, wrapper);
    if (dpl_discovery_is(wrapper, HYB_COMPLETED))
        return dpl_plan_completion(pass, type, wrapper, payload, err);
    if (!dpl_discovery_is(wrapper, HYB_ENABLED))
        keep_payload(pass, wrapper, payload);
    return true;
}

bool dpl_plan_remote(struct dpl_pass *pass, const struct dpl_target *target,
                     struct dpl_placed *placed, struct cor_error *err)
{
    const char *requester = cor_namespace(pass->hdpl);
    const char *named = cor_namespace(placed->template);
    placed->ns = cor_nonempty(named) ?: requester;
    if (!hyb_check_payload(pass->view, requester, placed->template, placed->ns, err))
        return false;
    if (!target->has_cluster)
        return hyb_fail(err, HYB_CLUSTER_NOT_FOUND, "there is no cluster for '%s'", target->key);

    placed->child = main_wrapper_in(pass, target->ns);
    placed->is_shared = !cor_add_key(pass->served, target->ns);
    if (placed->is_shared)
        return true;

    json_auto_t *payload = payload_new(pass, placed);
    return placed->child ? keep_main(pass, target->type, placed->child, payload, err)
                         : create_main(pass, target->ns, payload, err);
}

/* Copies. */

static const json_t *copy_at(const struct dpl_pass *pass, struct cor_key key)
{
    cor_each (child, cor_get(pass->children, key.ns)) {
        if (is_live_wrapper(child) && dpl_is_copy(child) &&
            cor_str_equal(cor_name(child), key.name))
            return child;
    }
    return NULL;
}

static bool keep_copy(struct dpl_pass *pass, const json_t *wrapper, const json_t *payload,
                      const char *from, struct cor_error *err)
{
    if (!dpl_want(pass, wrapper))
        return dpl_fail_in_the_way(err, wrapper);

    json_auto_t *want = cor_copy(wrapper);
    cor_set_annotation(want, HYB_DEPENDENCY_FROM, from);
    if (!hyb_same_payload(hyb_payload_at(wrapper, 0), payload))
        hyb_set_payload(want, 0, payload);
    cor_plan_update(pass->plan, wrapper, want, "its original has changed");
    return true;
}

bool dpl_plan_remote_copy(struct dpl_pass *pass, struct cor_key key, const json_t *payload,
                          const char *from, struct cor_error *err)
{
    const json_t *have = copy_at(pass, key);
    if (have)
        return keep_copy(pass, have, payload, from, err);

    const struct cor_kind *kind = kind_for_new_wrappers(pass->view, err);
    if (!kind)
        return false;
    json_auto_t *wrapper = hyb_object_new(kind, key);
    hyb_set_payload(wrapper, 0, payload);
    cor_set_annotation(wrapper, HYB_DEPENDENCY_FROM, from);
    return create(pass, wrapper, err);
}
