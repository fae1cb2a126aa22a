#include "deployable/internal.h"

static const json_t *children_at(const struct dpl_pass *pass, const struct dpl_placed *placed)
{
    return cor_get(pass->children, placed->target->ns);
}

static bool is_live_wrapper(const json_t *child)
{
    return hyb_wrapper_kind_of(child) && !cor_is_deleting(child);
}

/* The agent would delete what a new wrapper applies while it still clears up after the old one. */
static bool is_still_leaving(const struct dpl_pass *pass, const struct dpl_placed *placed,
                             const json_t *payload)
{
    cor_each (child, children_at(pass, placed)) {
        if (cor_is_deleting(child) && hyb_same_identity(hyb_payload_at(child, 0), payload))
            return true;
    }
    return false;
}

static bool create(struct dpl_pass *pass, struct dpl_placed *placed, json_t *wrapper,
                   struct cor_error *err)
{
    if (is_still_leaving(pass, placed, hyb_payload_at(wrapper, 0))) {
        dpl_note_progress(placed, "the earlier object is being deleted");
        return true;
    }
    hyb_avoid_name_clash(pass->view, wrapper, pass->hdpl, dpl_is_wanted(pass, wrapper));
    if (hyb_get(pass->view, hyb_wrapper_kind_of(wrapper), cor_key_of(wrapper)) ||
        !dpl_want(pass, wrapper))
        return dpl_fail_in_the_way(err, wrapper);

    hyb_mark(wrapper, pass->hdpl);
    dpl_note_progress(placed, "it is being sent");
    cor_plan_create(pass->plan, wrapper, "it is missing");
    return true;
}

/* `want` is a copy of `wrapper`, perhaps with other annotations. */
static bool keep(struct dpl_pass *pass, struct dpl_placed *placed, const json_t *wrapper,
                 json_t *want, const json_t *payload, struct cor_error *err)
{
    dpl_fill_wrapper(pass->view, want, payload, false);
    if (!cor_plan_update(pass->plan, wrapper, want, "it is out of date"))
        return dpl_observe(pass, placed, wrapper, payload, err);
    dpl_note_progress(placed, "it is being sent");
    return true;
}

/* The main wrapper. */

/*
 * The agent at once deletes what a wrapper stops carrying. So a template that names another object
 * gets another wrapper, and the old one is pruned as after a move.
 */
static bool holds_other_object(const json_t *wrapper, const struct dpl_placed *placed)
{
    const json_t *sent = hyb_payload_at(wrapper, 0);
    const char *name = meta_nonempty(cor_name(placed->template)) ?: cor_name(sent);
    return *cor_name(sent) &&
           (!cor_str_equal(cor_kind_name(sent), cor_kind_name(placed->template)) ||
            !cor_str_equal(cor_name(sent), name) ||
            !cor_str_equal(meta_nonempty(cor_namespace(sent)) ?: placed->ns, placed->ns));
}

static const json_t *main_wrapper(const struct dpl_pass *pass, const struct dpl_placed *placed)
{
    cor_each (child, children_at(pass, placed)) {
        if (is_live_wrapper(child) && !dpl_is_copy(child) &&
            (dpl_is_answer(child) || !holds_other_object(child, placed)))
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
    if (!*cor_name(payload))
        cor_set_str(payload,
                    meta_nonempty(cor_name(hyb_payload_at(placed->child, 0)))
                        ?: cor_name(pass->hdpl),
                    "metadata", "name");
    return payload;
}

/* The hub's own agent would find our object there, call it healthy, and so have us delete it. */
static bool check_not_onto_itself(const struct dpl_pass *pass, const struct dpl_placed *placed,
                                  const json_t *payload, struct cor_error *err)
{
    if (!cor_str_equal(placed->target->ns, HYB_LOCAL_CLUSTER))
        return true;
    cor_each (child, cor_get(pass->children, cor_namespace(payload))) {
        if (hyb_same_identity(child, payload))
            return hyb_fail(err, HYB_NAME_CONFLICT,
                            "cluster '" HYB_LOCAL_CLUSTER
                            "' is the hub itself, which has %s '%s' already",
                            cor_kind_name(child), cor_name(child));
    }
    return true;
}

static bool create_main(struct dpl_pass *pass, struct dpl_placed *placed, const json_t *payload,
                        struct cor_error *err)
{
    if (!hyb_check_wrappers(pass->view, err) || !check_not_onto_itself(pass, placed, payload, err))
        return false;

    cor_auto_free char *prefix =
        hyb_payload_prefix_new(cor_kind_name(payload), cor_key_of(payload));
    json_auto_t *wrapper = hyb_wrapper_new(hyb_wrapper_kind(pass->view), placed->target->ns, prefix,
                                           pass->hdpl, payload);
    if (!dpl_awaits_discovery(pass, placed))
        dpl_fill_wrapper(pass->view, wrapper, payload, false);
    else if (!dpl_ask_for_discovery(pass, wrapper, err))
        return false;
    return create(pass, placed, wrapper, err);
}

static bool keep_main(struct dpl_pass *pass, struct dpl_placed *placed, const json_t *payload,
                      struct cor_error *err)
{
    if (placed->is_stub || dpl_is_in_discovery(placed->child))
        return dpl_plan_discovery(pass, placed, payload, err);
    json_auto_t *want = cor_copy(placed->child);
    return keep(pass, placed, placed->child, want, payload, err);
}

bool dpl_plan_remote(struct dpl_pass *pass, struct dpl_placed *placed, struct cor_error *err)
{
    const struct dpl_target *target = placed->target;
    const char *requester = cor_namespace(pass->hdpl);
    placed->ns = meta_nonempty(cor_namespace(placed->template)) ?: requester;
    if (!hyb_check_payload(pass->view, requester, placed->template, placed->ns, err))
        return false;
    if (!target->has_cluster)
        return hyb_fail(err, HYB_CLUSTER_NOT_FOUND, "there is no cluster for '%s'", target->key);

    placed->child = main_wrapper(pass, placed);
    placed->twin = dpl_first_target_for(pass, placed, NULL);
    if (placed->twin)
        return true;
    if (placed->child)
        dpl_want(pass, placed->child);

    json_auto_t *payload = payload_new(pass, placed);
    bool is_job = !placed->is_stub && cor_is_kind(payload, &kind_job);
    if (is_job && dpl_plan_job(pass, placed, target->ns, cor_json_sha256(payload).hex))
        return true;
    return placed->child ? keep_main(pass, placed, payload, err)
                         : create_main(pass, placed, payload, err);
}

/* Copies. */

static const json_t *copy_of(const struct dpl_pass *pass, const struct dpl_placed *placed,
                             const json_t *payload)
{
    cor_each (child, children_at(pass, placed)) {
        if (is_live_wrapper(child) && dpl_is_copy(child) &&
            hyb_same_identity(hyb_payload_at(child, 0), payload))
            return child;
    }
    return NULL;
}

bool dpl_plan_remote_copy(struct dpl_pass *pass, struct dpl_placed *placed, const char *name,
                          const json_t *payload, const char *from, struct cor_error *err)
{
    const json_t *have = copy_of(pass, placed, payload);
    if (!have && !hyb_check_wrappers(pass->view, err))
        return false;

    struct cor_key key = {placed->target->ns, name};
    json_auto_t *want = have ? cor_copy(have) : hyb_object_new(hyb_wrapper_kind(pass->view), key);
    cor_set_annotation(want, HYB_DEPENDENCY_FROM, from);
    if (have) {
        dpl_want(pass, have);
        return keep(pass, placed, have, want, payload, err);
    }
    dpl_fill_wrapper(pass->view, want, payload, false);
    return create(pass, placed, want, err);
}
