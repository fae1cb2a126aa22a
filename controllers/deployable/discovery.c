#include "deployable/internal.h"

#include <string.h>

enum {
    ANSWER_DEADLINE_S = 600 /* as long as a Deployment gets by default */
};

bool dpl_is_answer(const json_t *wrapper)
{
    return hyb_discovery_is(wrapper, HYB_COMPLETED);
}

bool dpl_is_in_discovery(const json_t *wrapper)
{
    return hyb_discovery_is(wrapper, HYB_ENABLED) || dpl_is_answer(wrapper);
}

/*
 * The deployer types whose template an agent has supplied, between commas. When the user sets the
 * discovery annotation again, none counts as supplied.
 */
static const char *discovered_types(const json_t *hdpl)
{
    return cor_annotation(hdpl, HYB_DISCOVERY) ? NULL : cor_annotation(hdpl, HYB_DISCOVERED_TYPES);
}

static bool is_discovered(const json_t *hdpl, const char *type)
{
    const char *types = discovered_types(hdpl);
    cor_auto_free char *list = cor_format(",%s,", types ?: "");
    cor_auto_free char *item = cor_format(",%s,", type);
    return strstr(list, item) != NULL;
}

/*
 * A template may be meant to have only a name, as for a ServiceAccount. So it is a stub only if
 * somebody has asked for discovery.
 */
bool dpl_is_stub(const json_t *hdpl, const char *type, const json_t *template)
{
    return hyb_is_bare(template) && !is_discovered(hdpl, type) &&
           (hyb_discovery_is(hdpl, HYB_ENABLED) || discovered_types(hdpl) ||
            cor_annotation(hdpl, HYB_ASKED_CLUSTERS));
}

bool dpl_awaits_discovery(const struct dpl_context *ctx, const struct dpl_instance *instance)
{
    return instance->is_stub || hyb_discovery_is(ctx->hdpl, HYB_ENABLED);
}

/* The record of the clusters that were asked. */

/* Their namespaces, as the keys of a mapping. */
static json_t *asked_new(const json_t *hdpl)
{
    return meta_items_new(cor_annotation(hdpl, HYB_ASKED_CLUSTERS));
}

bool dpl_has_asked(const json_t *hdpl, const char *ns)
{
    json_auto_t *asked = asked_new(hdpl);
    return cor_has(asked, ns);
}

static bool wants_answer(const json_t *hdpl, const char *type)
{
    const json_t *template = hyb_template_of(hdpl, type);
    return template && (hyb_discovery_is(hdpl, HYB_ENABLED) || dpl_is_stub(hdpl, type, template));
}

static bool wants_any_answer(const json_t *hdpl)
{
    cor_each (entry, cor_get(hdpl, "spec", "hybridtemplates")) {
        if (wants_answer(hdpl, hyb_template_type(entry)))
            return true;
    }
    return false;
}

/* The record goes when no template awaits an answer. */
static void set_asked(json_t *hdpl, const json_t *asked)
{
    cor_auto_buf text = {0};
    json_auto_t *in_order = wants_any_answer(hdpl) ? cor_sorted_keys_new(asked) : NULL;
    cor_each (ns, in_order) {
        cor_buf_separate(&text, ",");
        cor_buf_add_str(&text, cor_as_str(ns));
    }
    cor_set_annotation(hdpl, HYB_ASKED_CLUSTERS, meta_nonempty(cor_buf_str(&text)));
}

bool dpl_plan_questions(const struct dpl_context *ctx, const struct dpl_targets *targets)
{
    json_auto_t *asked = asked_new(ctx->hdpl);
    for (size_t i = 0; i < targets->len; i++) {
        const struct dpl_target *target = &targets->items[i];
        if (target->is_remote && target->place && wants_answer(ctx->hdpl, target->type))
            meta_add_key(asked, target->ns);
    }
    if (cor_len(asked) == 0)
        return false;

    json_auto_t *want = cor_copy(ctx->hdpl);
    set_asked(want, asked);
    return cor_plan_update(ctx->plan, ctx->hdpl, want, "it records which clusters it asks");
}

/* Asking. */

/* Undoes the read-only settings of dpl_ask_for_discovery(), unless somebody has changed them. */
static void make_writable(json_t *work)
{
    const json_t *configs = cor_get(work, "spec", "manifestConfigs");
    if (cor_len(configs) != 1 || !cor_is(cor_at(configs, 0), "ReadOnly", "updateStrategy", "type"))
        return;
    cor_unset(work, "spec", "manifestConfigs");
    cor_unset(work, "spec", "deleteOption");
}

bool dpl_ask_for_discovery(const struct dpl_context *ctx, json_t *wrapper, struct cor_error *err)
{
    const json_t *stub = hyb_payload_at(wrapper, 0);
    if (!hyb_check_capture(ctx->view, cor_namespace(ctx->hdpl), stub, err))
        return false;
    cor_set_annotation(wrapper, HYB_DISCOVERY, HYB_ENABLED);
    if (!cor_is_kind(wrapper, &kind_manifest_work))
        return true;

    /* The work agent would otherwise apply the stub over the real object, and later delete that. */
    struct cor_served_kind served;
    if (!hyb_discover(ctx->view, stub, &served, err))
        return false; /* With a guessed plural, the agent might miss the strategy. */
    dpl_make_read_only(ctx->view, wrapper);
    cor_set_str(wrapper, "Orphan", "spec", "deleteOption", "propagationPolicy");
    return true;
}

void dpl_fail_undiscovered(struct dpl_instance *instance)
{
    dpl_add_health(
        instance,
        cor_health(COR_HEALTH_FAILED,
                   "its template only names an object, and no agent has reported the rest; "
                   "fill it in and remove the annotation '" HYB_DISCOVERY "'"),
        HYB_NOT_DISCOVERED);
}

/*
 * OCM's work agent never answers, but it does say whether the object exists. Coracle's also says if
 * it will not report the object.
 */
static void await_answer(const struct dpl_context *ctx, struct dpl_instance *instance)
{
    const json_t *question = instance->child;
    const json_t *stub = hyb_payload_at(question, 0);
    int64_t asked = creation_time_or(question, cor_view_now(ctx->view));

    struct cor_health waiting =
        cor_health(COR_HEALTH_PROGRESSING, "the cluster's agent has not reported the object");
    waiting.deadline = asked + ANSWER_DEADLINE_S;
    const json_t *applied = dpl_manifest_condition(question, stub, "Applied");
    if (cor_is(applied, "False", "status") && cor_is(applied, AGENT_NOT_REPORTED, "reason"))
        dpl_add_health(instance,
                       cor_health(COR_HEALTH_FAILED, "%s",
                                  meta_get_nonempty(applied, "message")
                                      ?: "the cluster's agent will not report the object"),
                       HYB_NOT_DISCOVERED);
    else if (cor_is(dpl_manifest_condition(question, stub, "Available"), "False", "status"))
        dpl_add_health(instance,
                       cor_health(COR_HEALTH_FAILED, "the cluster has no %s '%s'",
                                  cor_kind_name(stub), cor_name(stub)),
                       HYB_COMPONENT_NOT_FOUND);
    else if (cor_view_now(ctx->view) >= waiting.deadline)
        dpl_fail_undiscovered(instance);
    else
        dpl_add_health(instance, waiting, NULL);
}

/* Answers. */

/* Whether `payload` is the object that `template` names. */
static bool is_named_by(const json_t *payload, const json_t *template, const json_t *hdpl)
{
    json_auto_t *named = cor_copy(template);
    if (!*cor_name(named))
        cor_set_str(named, cor_name(hdpl), "metadata", "name");

    /* A payload without a namespace is of a cluster-scoped kind, or goes to the hdpl's. */
    const char *ns = meta_nonempty(cor_namespace(template)) ?: cor_namespace(hdpl);
    cor_set_str(named, *cor_namespace(payload) ? ns : NULL, "metadata", "namespace");
    return hyb_same_identity(payload, named);
}

static json_t *answer_new(const struct dpl_context *ctx, const json_t *template,
                          const json_t *wrapper, struct cor_error *err)
{
    const char *requester = cor_namespace(ctx->hdpl);
    json_auto_t *capture = hyb_template_from_new(hyb_payload_at(wrapper, 0), err);
    const char *ns = meta_nonempty(cor_namespace(capture)) ?: requester;
    if (!capture || !hyb_check_payload(ctx->view, requester, capture, ns, err) ||
        !hyb_check_capture(ctx->view, requester, capture, err))
        return NULL;
    if (!is_named_by(capture, template, ctx->hdpl)) {
        hyb_fail(err, HYB_NOT_DISCOVERED,
                 "the agent of cluster '%s' has reported another object than the template names",
                 cor_namespace(wrapper));
        return NULL;
    }
    if (!*cor_namespace(capture))
        cor_set(capture, cor_get(template, "metadata", "namespace"), "metadata", "namespace");
    return cor_take(&capture);
}

/*
 * Makes `capture` the hdpl's template. The same write records the type as discovered, so an answer
 * from another cluster that arrives later cannot replace this one.
 */
static void store(struct dpl_context *ctx, const char *type, const json_t *capture)
{
    json_auto_t *want = cor_copy(ctx->hdpl);
    const json_t *used = hyb_template_entry(want, type);
    cor_each_edit (entry, cor_edit(want, "spec", "hybridtemplates")) {
        if (entry == used && !hyb_same_payload(cor_get(entry, "template"), capture))
            cor_set(entry, capture, "template");
    }

    const char *earlier = discovered_types(ctx->hdpl);
    cor_auto_free char *types = earlier ? cor_format("%s,%s", earlier, type) : cor_str_copy(type);
    cor_set_annotation(want, HYB_DISCOVERED_TYPES, types);
    cor_set_annotation(want, HYB_DISCOVERY, NULL);
    json_auto_t *asked = asked_new(want);
    set_asked(want, asked);
    ctx->is_storing_template =
        cor_plan_update(ctx->plan, ctx->hdpl, want, "discovery has completed");
}

static bool take_answer(struct dpl_context *ctx, struct dpl_instance *instance,
                        const json_t *wrapper, struct cor_error *err)
{
    json_auto_t *capture = answer_new(ctx, instance->template, wrapper, err);
    if (!capture)
        return false;
    dpl_add_progress(instance, "the agent's report is being stored");
    if (!ctx->is_storing_template)
        store(ctx, instance->target->type, capture);
    return true;
}

/* The first answer about the object that `template` names, of a cluster that was asked. */
static const json_t *find_answer(const struct dpl_context *ctx, const json_t *template)
{
    json_auto_t *asked = asked_new(ctx->hdpl);
    cor_each_member (ns, unused, asked) {
        cor_each (child, cor_get(ctx->children, ns)) {
            if (hyb_wrapper_kind_of(child) && dpl_is_answer(child) &&
                is_named_by(hyb_payload_at(child, 0), template, ctx->hdpl))
                return child;
        }
    }
    return NULL;
}

bool dpl_plan_any_answer(struct dpl_context *ctx, struct dpl_instance *instance,
                         struct cor_error *err)
{
    const json_t *answer = find_answer(ctx, instance->template);
    return !answer || take_answer(ctx, instance, answer, err);
}

static void end_discovery(struct dpl_context *ctx, struct dpl_instance *instance,
                          const json_t *payload)
{
    json_auto_t *want = cor_copy(instance->child);
    cor_set_annotation(want, HYB_DISCOVERY, NULL);
    make_writable(want);
    dpl_fill_wrapper(ctx->view, want, payload, true);
    dpl_add_progress(instance, "it is being sent");
    cor_plan_update(ctx->plan, instance->child, want, "discovery has completed");
}

/*
 * Whether the template only names an object that may have more to it. That is so when a stub has
 * lost its annotations, and sending it would empty the object.
 */
static bool lacks_content(const struct dpl_context *ctx, const struct dpl_instance *instance)
{
    bool is_object_bare =
        dpl_is_answer(instance->child) && hyb_is_bare(hyb_payload_at(instance->child, 0));
    return hyb_is_bare(instance->template) && !is_object_bare &&
           !is_discovered(ctx->hdpl, instance->target->type);
}

bool dpl_plan_discovery(struct dpl_context *ctx, struct dpl_instance *instance,
                        const json_t *payload, struct cor_error *err)
{
    const json_t *wrapper = instance->child;
    if (dpl_is_answer(wrapper) && dpl_awaits_discovery(ctx, instance))
        return take_answer(ctx, instance, wrapper, err);

    if (dpl_is_in_discovery(wrapper) && dpl_awaits_discovery(ctx, instance))
        await_answer(ctx, instance);
    else if (!dpl_is_in_discovery(wrapper) || lacks_content(ctx, instance))
        dpl_fail_undiscovered(instance);
    else
        end_discovery(ctx, instance, payload);
    return true;
}
