#include <coracle/children.h>

#include "controller/owner_labels.h"
#include "controller/plan.h"
#include "controller/view.h"
#include "object/converge.h"
#include "object/object.h"

#include <coracle/names.h>
#include <coracle/patch.h>

#include <string.h>

/* `object` as the cache would hold it. */
static json_t *pruned_new(const struct cor_fields *fields, const json_t *object)
{
    cor_auto_buf text = {0};
    cor_auto_buf kept = {0};
    struct cor_span identity[COR_IDENTITY_COUNT] = {0};
    cor_json_write(&text, object);
    cor_fields_prune(fields, (struct cor_span){text.data, text.len}, &kept, identity);
    return cor_json_parse(cor_buf_str(&kept), kept.len, NULL);
}

/*
 * The top-level members of `want` that set a field which the cache does not keep. We cannot compare
 * those with the child, so it carries their hash in COR_CONTENT_ANNOTATION.
 */
static json_t *unseen_new(const struct cor_source *source, const json_t *want)
{
    json_t *unseen = cor_object_new();
    cor_each_member (key, value, want) {
        if (!cor_is_among(key, COR_STRINGS("apiVersion", "kind", "metadata")) &&
            !cor_fields_keep_whole(cor_source_listed_fields(source), key))
            cor_set(unseen, value, key);
    }

    json_auto_t *kept =
        cor_len(unseen) > 0 ? pruned_new(cor_source_listed_fields(source), unseen) : NULL;
    cor_each_member (key, value, kept) {
        if (cor_equal(cor_get(value), cor_get(unseen, key)))
            cor_unset(unseen, key);
    }
    return unseen;
}

static bool is_namespaced(const struct cor_source *source)
{
    return cor_shared_informer_resource(source->informer)->is_namespaced;
}

/* `source` is NULL for a kind that is not declared. */
static bool is_by_label(const struct cor_source *source)
{
    return source && source->watch->is_owned_by_label;
}

/* cor_child_new() gives a child its owner's namespace, even if its kind is cluster-scoped. */
static struct cor_key key_for(const struct cor_source *source, const char *ns, const char *name)
{
    return (struct cor_key){is_by_label(source) && !is_namespaced(source) ? "" : ns, name};
}

static struct cor_key key_of(const struct cor_source *source, const json_t *want)
{
    return key_for(source, cor_namespace(want), cor_name(want));
}

static bool is_owned_by(const struct cor_source *source, const json_t *child, const json_t *owner)
{
    return is_by_label(source) ? cor_is_owned_by_label(source, child, owner)
                               : cor_is_controlled_by(child, owner);
}

/* `want`, tied to `owner` in the way that its watch declares, and in no other. */
static json_t *owned_new(const struct cor_source *source, const json_t *want, const json_t *owner)
{
    json_t *owned = cor_copy(want);
    if (!is_by_label(source)) {
        cor_owner_labels_remove(owned);
        return owned;
    }
    cor_unset(owned, "metadata", "ownerReferences");
    if (!is_namespaced(source))
        cor_unset(owned, "metadata", "namespace");

    /* These describe one object, but come along if a reconciler copies another's annotations. */
    cor_unset(owned, "metadata", "annotations", COR_OUTLINE_ANNOTATION);
    cor_unset(owned, "metadata", "annotations", COR_CONTENT_ANNOTATION);
    cor_unset(owned, "metadata", "annotations", COR_ADMITTED_ANNOTATION);
    cor_owner_labels_set(owned, source, owner);
    return owned;
}

static json_t *annotated_new(const struct cor_source *source, const json_t *want,
                             const json_t *owner, const json_t *unseen)
{
    json_t *annotated = owned_new(source, want, owner);
    if (cor_len(unseen) > 0)
        cor_set_annotation(annotated, COR_CONTENT_ANNOTATION, cor_json_sha256(unseen).hex);

    json_auto_t *outline = cor_outline_new(annotated);
    cor_unset(outline, "apiVersion");
    cor_unset(outline, "kind");
    for (const char *const *key = COR_STRINGS("name", "namespace", "ownerReferences"); *key; key++)
        cor_unset(outline, "metadata", *key);

    cor_auto_buf text = {0};
    cor_json_write(&text, outline);
    cor_set_annotation(annotated, COR_OUTLINE_ANNOTATION, text.data);
    return annotated;
}

/* The child's identity and owners stay as they are. */
static json_t *updated_new(const json_t *live, const json_t *want, const json_t *left_out)
{
    const char *text = cor_annotation(live, COR_OUTLINE_ANNOTATION) ?: "";
    json_auto_t *outline = cor_json_parse(text, strlen(text), NULL);
    json_auto_t *rendered = cor_copy(want);
    cor_set(rendered, cor_get(live, "metadata", "ownerReferences"), "metadata", "ownerReferences");
    cor_set(rendered, cor_get(live, "apiVersion"), "apiVersion");
    cor_each_member (key, value, left_out)
        cor_unset(rendered, key);

    /*
     * What the outline lists and `want` lacks is removed. Anyone who can edit the child can edit
     * its outline, and must not be able to make us remove finalizers or owners that way.
     */
    cor_each_member (key, value, cor_get(outline, "metadata")) {
        if (!cor_is_among(key, COR_STRINGS("labels", "annotations")))
            cor_unset(outline, "metadata", key);
    }
    return cor_converged_new(live, rendered, outline);
}

/* Names the first field that differs, but not its value. */
static char *difference_new(const json_t *live, const json_t *updated)
{
    json_auto_t *patch = cor_merge_diff_new(live, updated);
    cor_unset(patch, "metadata", "annotations", COR_OUTLINE_ANNOTATION);
    const json_t *part = patch;
    if (cor_len(patch) > 1)
        cor_unset(patch, "metadata");

    struct cor_buf path = {0};
    while (cor_len(cor_as_object(part)) > 0) {
        const char *key;
        cor_cursor_next(&(struct cor_cursor){.json = part}, &key, &part);
        cor_buf_separate(&path, ".");
        cor_buf_add_str(&path, key);
    }
    cor_buf_add_str(&path, " is out of date");
    return cor_buf_take(&path);
}

static enum cor_child_state fail(struct cor_plan *plan, const struct cor_error *err)
{
    cor_plan_fail(plan, err);
    return COR_CHILD_FAILED;
}

/* Compares with the cache first, and reads the child whole only if that shows a difference. */
static enum cor_child_state update(struct cor_plan *plan, const json_t *have, const json_t *want,
                                   const json_t *unseen)
{
    json_auto_t *preview = updated_new(have, want, unseen);
    size_t steps = plan->steps.len;
    if (cor_plan_accepts(plan, have, preview, true))
        return plan->steps.len > steps ? COR_CHILD_WRITTEN : COR_CHILD_CURRENT;
    if (cor_equal(preview, have))
        return COR_CHILD_CURRENT;

    struct cor_error err;
    const json_t *live = cor_view_whole(plan->view, have, &err);
    if (!live)
        return fail(plan, &err);

    json_auto_t *updated = updated_new(live, want, NULL);
    cor_auto_free char *why = difference_new(live, updated);
    return cor_plan_update(plan, live, updated, why) ? COR_CHILD_WRITTEN : COR_CHILD_CURRENT;
}

/*
 * Without a reference, the child would look like a stranger's as soon as it was created. With one
 * that crosses namespaces, the garbage collector would delete it, or never collect it.
 */
static bool check_owner(const struct cor_source *source, const json_t *want, const json_t *primary,
                        struct cor_error *err)
{
    if (!primary || !cor_is(cor_controller_of(want), cor_uid(primary), "uid"))
        return cor_fail(err, COR_E_INVALID,
                        "%s '%s' does not name the primary object as its controller",
                        cor_kind_name(want), cor_name(want));

    const char *ns = cor_namespace(primary);
    if (*ns && !(is_namespaced(source) && cor_str_equal(cor_namespace(want), ns)))
        return cor_fail(
            err, COR_E_INVALID, "%s '%s' is outside namespace '%s', so %s '%s' cannot own it",
            cor_kind_name(want), cor_name(want), ns, cor_kind_name(primary), cor_name(primary));
    return true;
}

/* The namespace often comes from a user, so a bad one fails this group and not the whole plan. */
static bool check_place(const struct cor_source *source, const json_t *want, const json_t *primary,
                        struct cor_error *err)
{
    const char *kind = cor_kind_name(want);
    struct cor_key key = key_of(source, want);
    if (!primary || !*key.name)
        return cor_fail(err, COR_E_INVALID, "a %s needs a name and a primary object to own it",
                        kind);
    if (is_namespaced(source) && !cor_is_dns_label(key.ns))
        return cor_fail(
            err, COR_E_INVALID,
            "%s '%s': 'metadata.namespace' is '%s', which is not a valid name for a namespace",
            kind, key.name, key.ns);
    return cor_shared_informer_watches_namespace(source->informer, key.ns) ||
           cor_fail(err, COR_E_INVALID,
                    "cannot keep %s '%s' in namespace '%s', which is not watched", kind, key.name,
                    key.ns);
}

static char *child_id_new(const struct cor_kind *kind, struct cor_key key)
{
    return cor_format("%s.%s %s/%s", kind->name, kind->group, key.ns, key.name);
}

/*
 * For cor_plan_prune_rest(): records whether the plan ensures a child or prunes it. The first call
 * for a child decides, and the result says whether that one ensured it.
 */
static bool note_child(struct cor_plan *plan, const struct cor_kind *kind, struct cor_key key,
                       bool is_ensured)
{
    cor_auto_free char *id = child_id_new(kind, key);
    plan->children = plan->children ?: cor_object_new();
    if (!cor_has(plan->children, id))
        cor_set_bool(plan->children, is_ensured, id);
    return cor_get_bool(plan->children, false, id);
}

static enum cor_child_state refuse_stranger(struct cor_plan *plan, const struct cor_source *source,
                                            const json_t *have)
{
    struct cor_error err;
    cor_auto_free char *key = cor_key_text_new(cor_key_of(have));
    cor_fail(&err, COR_E_NOT_OURS, "%s '%s' exists and does not belong to this %s",
             cor_kind_name(have), is_by_label(source) ? key : cor_name(have),
             plan->primary_source->watch->kind->name);
    return fail(plan, &err);
}

enum cor_child_state cor_plan_ensure(struct cor_plan *plan, const json_t *want)
{
    const struct cor_source *source =
        cor_view_source_of(plan->view, want, COR_READ | COR_CREATE | COR_UPDATE);
    if (!source)
        return COR_CHILD_FAILED;

    struct cor_key key = key_of(source, want);
    if (!note_child(plan, source->watch->kind, key, true))
        cor_view_fault(plan->view, "%s '%s' is ensured after it was pruned", cor_kind_name(want),
                       key.name);

    struct cor_error err;
    bool can_own = is_by_label(source) ? check_place(source, want, plan->primary, &err)
                                       : check_owner(source, want, plan->primary, &err);
    if (!can_own)
        return fail(plan, &err);

    json_auto_t *unseen = unseen_new(source, want);
    json_auto_t *annotated = annotated_new(source, want, plan->primary, unseen);
    const json_t *have = cor_view_get(plan->view, source->watch->kind, key);
    if (!have) {
        json_auto_t *fresh = cor_converged_new(NULL, annotated, NULL);
        cor_plan_create(plan, fresh, "it is missing");
        return COR_CHILD_WRITTEN;
    }

    if (is_owned_by(source, have, plan->primary))
        return cor_is_deleting(have) ? COR_CHILD_TERMINATING
                                     : update(plan, have, annotated, unseen);
    if (is_by_label(source) && cor_has_owner_key(source, have, cor_key_of(plan->primary)))
        return COR_CHILD_TERMINATING; /* Its owner is gone: see garbage_collector.h. */
    return refuse_stranger(plan, source, have);
}

void cor_plan_warn_of_dropped_fields(struct cor_plan *plan)
{
    cor_vec_each (const struct cor_step, step, &plan->steps) {
        if (cor_len(step->outcome.unknown_fields) == 0)
            continue;
        cor_auto_free char *id = child_id_new(step->outcome.kind, cor_step_key(step));
        if (!cor_get_bool(plan->children, false, id))
            continue;

        cor_auto_buf fields = {0};
        cor_each (field, step->outcome.unknown_fields) {
            cor_buf_separate(&fields, ", ");
            cor_buf_add_str(&fields, cor_as_str(field));
        }
        cor_plan_warn(plan, "FieldsDropped",
                      "the server does not know %s of %s '%s', and has not stored that",
                      fields.data, step->outcome.kind->name, step->name);
    }
}

void cor_plan_ensure_dry_run(struct cor_plan *plan, const json_t *want)
{
    const struct cor_source *source = cor_view_source_of(plan->view, want, COR_READ | COR_UPDATE);
    if (!source)
        return;

    struct cor_error err;
    struct cor_key key = {cor_namespace(plan->primary), cor_name(want)};
    if (is_by_label(source)) {
        if (!check_place(source, want, plan->primary, &err))
            return;
        key = key_of(source, want);
    }
    const json_t *have = cor_view_get(plan->view, source->watch->kind, key);
    if (!have || !is_owned_by(source, have, plan->primary))
        return;

    const json_t *live = cor_view_whole(plan->view, have, &err);
    if (!live) {
        cor_plan_fail(plan, &err);
        return;
    }
    json_auto_t *owned = owned_new(source, want, plan->primary);
    json_auto_t *updated = updated_new(live, owned, NULL);
    cor_plan_add_dry_run(plan, live, updated);
}

void cor_plan_prune(struct cor_plan *plan, const struct cor_kind *kind, const json_t *kept,
                    const char *why)
{
    bool spans_namespaces = is_by_label(cor_view_source_for(plan->view, kind));
    cor_each (child, cor_view_owned(plan->view, kind, plan->primary)) {
        cor_auto_free char *key = spans_namespaces ? cor_key_text_new(cor_key_of(child)) : NULL;
        if (!cor_has(kept, key ?: cor_name(child)))
            cor_plan_delete(plan, child, COR_BACKGROUND, why);
    }
}

void cor_plan_prune_rest(struct cor_plan *plan, const struct cor_kind *kind, const char *why)
{
    cor_each (child, cor_view_owned(plan->view, kind, plan->primary)) {
        if (!note_child(plan, kind, cor_key_of(child), false))
            cor_plan_delete(plan, child, COR_BACKGROUND, why);
    }
}

const json_t *cor_view_child(const struct cor_view *view, const struct cor_kind *kind,
                             const json_t *owner, const char *name)
{
    const struct cor_source *source = cor_view_source_for(view, kind);
    struct cor_key key = key_for(source, cor_namespace(owner), name);
    const json_t *child = cor_view_get(view, kind, key);
    return child && is_owned_by(source, child, owner) ? child : NULL;
}
