/*
 * An object is listed before it is created, so that no crash can leave one that nothing would
 * prune. Being listed proves nothing, though: only an object's owner reference says that it is the
 * work's.
 */
#include "agent/internal.h"

const struct cor_index agent_index_listed = {
    .field = "status.appliedResources.name",
    .spans_namespaces = true,
};

static const char *member(const json_t *entry, const char *key)
{
    return cor_get_str_or(entry, "", key);
}

/* The same in every version of a kind. */
static char *id_new(const json_t *entry)
{
    return cor_format("%s/%s/%s/%s", member(entry, "group"), member(entry, "resource"),
                      member(entry, "namespace"), member(entry, "name"));
}

static json_t *entries_new(const json_t *applied)
{
    json_t *by_id = cor_object_new();
    cor_each (entry, cor_get(applied, "status", "appliedResources")) {
        cor_auto_free char *id = id_new(entry);
        cor_set(by_id, entry, id);
    }
    return by_id;
}

/* The entries of the manifests, by ID. One that is refused keeps the entry that it has, if any. */
static json_t *wanted_new(const struct agent_context *ctx, const json_t *stored)
{
    json_t *by_id = cor_object_new();
    agent_each_manifest (manifest, ctx->manifests) {
        if (!manifest->kind)
            continue;
        json_auto_t *entry =
            hyb_identifier_new(manifest->kind->group, manifest->kind->plural, manifest->key);
        cor_auto_free char *id = id_new(entry);
        if (manifest->refusal.code != COR_OK) {
            meta_put_if_absent(by_id, cor_copy(cor_get(stored, id)), id);
            continue;
        }
        const char *uid = meta_nonempty(cor_uid(agent_object_of(ctx->view, manifest)));
        cor_set_str(entry, manifest->kind->versions[0], "version");
        cor_set_str(entry, uid ?: cor_get_str(stored, id, "uid"), "uid");
        cor_set(by_id, entry, id);
    }
    return by_id;
}

/*
 * Whether `manifest` may be a mistyped form of the one that made the object of `entry`: it has no
 * name, the same name, or the same kind.
 */
static bool may_replace(const struct agent_manifest *manifest, const json_t *entry)
{
    const struct cor_kind *kind = manifest->kind;
    return !*manifest->key.name || cor_is(entry, manifest->key.name, "name") ||
           (kind && cor_is(entry, kind->plural, "resource") &&
            cor_str_equal(member(entry, "group"), kind->group));
}

/*
 * A typing error in a manifest's kind, namespace or name makes the old object look dropped. So that
 * stays until each manifest that may replace it has been applied.
 */
static bool awaits_replacement(const struct agent_context *ctx, const json_t *entry)
{
    agent_each_manifest (manifest, ctx->manifests) {
        if (!agent_was_applied(cor_get(ctx->results, manifest->hash)) &&
            may_replace(manifest, entry))
            return true;
    }
    return false;
}

/* Sets `*owned` to the object of `entry` if the work still owns that, and else to NULL. */
static bool find_owned(const struct agent_context *ctx, const json_t *entry, const json_t **owned,
                       struct cor_error *err)
{
    *owned = NULL;
    struct cor_kind_query query = {.group = member(entry, "group"),
                                   .plural = member(entry, "resource")};
    const struct cor_kind *kind = cor_view_find_kind(ctx->view, query, err);
    if (!kind)
        return err->code == COR_E_NOT_FOUND; /* Its objects have gone with it. */

    struct cor_key key = {kind->is_cluster_scoped ? "" : member(entry, "namespace"),
                          member(entry, "name")};
    if (!agent_check_reach(ctx->view, kind, key, err))
        return false;
    if (!cor_view_watch(ctx->view, kind, err))
        return err->code == COR_E_NOT_FOUND;
    const json_t *object = cor_view_get(ctx->view, kind, key);
    *owned = agent_is_owned_by(object, ctx->applied) ? object : NULL;
    return true;
}

static bool may_still_own(const struct agent_context *ctx, const json_t *entry)
{
    const json_t *owned;
    struct cor_error ignored;
    return !find_owned(ctx, entry, &owned, &ignored) || owned;
}

bool agent_plan_inventory(const struct agent_context *ctx)
{
    json_auto_t *stored = entries_new(ctx->applied);
    json_auto_t *by_id = wanted_new(ctx, stored);
    cor_each_member (id, entry, stored) {
        if (!cor_has(by_id, id) && (awaits_replacement(ctx, entry) || may_still_own(ctx, entry)))
            cor_set(by_id, entry, id);
    }

    json_auto_t *status = cor_copy(cor_get_object(ctx->applied, "status")) ?: cor_object_new();
    cor_put(status, meta_sorted_values_new(by_id), "appliedResources");
    return cor_plan_update_status(ctx->plan, ctx->applied, status);
}

/* A work that orphans an object is not among its owners, but still wants it. */
static bool is_orphan_of_other_work(const struct agent_context *ctx, const char *id,
                                    const json_t *entry)
{
    cor_each (other, cor_view_find(ctx->view, &kind_applied_manifest_work, &agent_index_listed, "",
                                   member(entry, "name"))) {
        json_auto_t *entries = entries_new(other);
        if (other == ctx->applied || cor_is_deleting(other) || !cor_has(entries, id))
            continue;
        json_auto_t *work = agent_work_in_new(agent_copy_of(ctx->view, other));
        if (hyb_is_orphaned(work, entry))
            return true;
    }
    return false;
}

static void give_up(const struct agent_context *ctx, const json_t *entry, const json_t *object,
                    bool may_delete)
{
    json_auto_t *owners = agent_owners_new(object);
    cor_auto_free char *id = id_new(entry);
    if (may_delete && cor_len(owners) == 1 && !hyb_is_orphaned(ctx->work, entry) &&
        !is_orphan_of_other_work(ctx, id, entry)) {
        cor_plan_delete(ctx->plan, object, COR_BACKGROUND, "its work has dropped it");
        return;
    }
    json_auto_t *want = cor_copy(object);
    agent_set_owner(want, ctx->applied, false);
    cor_plan_update(ctx->plan, object, want, "it is to outlive the work");
}

bool agent_plan_pruning(const struct agent_context *ctx, bool may_delete, struct cor_buf *stuck)
{
    json_auto_t *stored = entries_new(ctx->applied);
    json_auto_t *wanted = wanted_new(ctx, stored);
    bool is_any_left = false;
    cor_each_member (id, entry, stored) {
        if (cor_has(wanted, id) || awaits_replacement(ctx, entry))
            continue;

        cor_plan_group(ctx->plan, id, AGENT_FOR_PRUNING);
        const json_t *owned;
        struct cor_error err;
        bool is_known = find_owned(ctx, entry, &owned, &err);
        if (!is_known)
            cor_plan_fail(ctx->plan, &err);
        else if (owned)
            give_up(ctx, entry, owned, may_delete);
        if (cor_is_deleting(owned) && stuck && stuck->len == 0)
            cor_buf_printf(stuck, "%s '%s' is still being deleted", cor_kind_name(owned),
                           cor_name(owned));
        is_any_left |= !is_known || owned;
    }
    return is_any_left;
}
