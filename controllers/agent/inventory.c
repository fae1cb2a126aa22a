/*
 * An object is listed before it is created, so that no crash can leave one that nothing would
 * prune. Being listed proves nothing, though: only an object's owner reference says that it is the
 * work's.
 */
#include "agent/internal.h"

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

static json_t *stored_new(const struct agent_site *site)
{
    json_t *by_id = cor_object_new();
    cor_each (entry, cor_get(site->applied, "status", "appliedResources")) {
        cor_auto_free char *id = id_new(entry);
        cor_set(by_id, entry, id);
    }
    return by_id;
}

/* The entries of the manifests, by ID. One that is refused keeps the entry that it has, if any. */
static json_t *wanted_new(const struct agent_site *site, const json_t *stored)
{
    json_t *by_id = cor_object_new();
    agent_each_manifest(manifest, site->manifests)
    {
        if (!manifest->kind)
            continue;
        json_auto_t *entry = agent_identifier_new(manifest->kind, manifest->key);
        cor_auto_free char *id = id_new(entry);
        if (manifest->refusal.code != COR_OK) {
            meta_put_if_absent(by_id, cor_copy(cor_get(stored, id)), id);
            continue;
        }
        const char *uid = meta_nonempty(cor_uid(agent_object_of(site->view, manifest)));
        cor_set_str(entry, manifest->kind->versions[0], "version");
        cor_set_str(entry, uid ?: cor_get_str(stored, id, "uid"), "uid");
        cor_set(by_id, entry, id);
    }
    return by_id;
}

/* A manifest with a misspelled or unserved kind, or with no name or namespace, may mean this
 * object. */
static bool may_be_wanted(const struct agent_site *site, const json_t *entry)
{
    agent_each_manifest(manifest, site->manifests)
    {
        bool is_vague =
            !manifest->kind || (!manifest->kind->is_cluster_scoped && !*manifest->key.ns);
        if (is_vague && (!*manifest->key.name || cor_is(entry, manifest->key.name, "name")))
            return true;
    }
    return false;
}

/* Sets `*owned` to the object of `entry` if the work still owns that, and else to NULL. */
static bool find_owned(const struct agent_site *site, const json_t *entry, const json_t **owned,
                       struct cor_error *err)
{
    *owned = NULL;
    struct cor_kind_query query = {.group = member(entry, "group"),
                                   .plural = member(entry, "resource")};
    const struct cor_kind *kind = cor_view_find_kind(site->view, query, err);
    if (!kind)
        return err->code == COR_E_NOT_FOUND; /* Its objects have gone with it. */

    struct cor_key key = {kind->is_cluster_scoped ? "" : member(entry, "namespace"),
                          member(entry, "name")};
    if (!agent_check_reach(site->view, kind, key, err))
        return false;
    if (!cor_view_watch(site->view, kind, err))
        return err->code == COR_E_NOT_FOUND;
    const json_t *object = cor_view_get(site->view, kind, key);
    *owned = agent_is_owned_by(object, site->applied) ? object : NULL;
    return true;
}

bool agent_plan_inventory(const struct agent_site *site)
{
    json_auto_t *stored = stored_new(site);
    json_auto_t *by_id = wanted_new(site, stored);
    cor_each_member (id, entry, stored) {
        const json_t *owned;
        struct cor_error ignored;
        if (!cor_has(by_id, id) &&
            (may_be_wanted(site, entry) || !find_owned(site, entry, &owned, &ignored) || owned))
            cor_set(by_id, entry, id);
    }

    json_auto_t *status = cor_copy(cor_get_object(site->applied, "status")) ?: cor_object_new();
    cor_put(status, meta_sorted_values_new(by_id), "appliedResources");
    return cor_plan_update_status(site->plan, site->applied, status);
}

static void give_up(const struct agent_site *site, const json_t *entry, const json_t *object,
                    bool may_delete)
{
    json_auto_t *owners = agent_owners_new(object);
    if (may_delete && cor_len(owners) == 1 && !agent_is_orphaned(site->work, entry)) {
        cor_plan_delete(site->plan, object, COR_BACKGROUND, "its work has dropped it");
        return;
    }
    json_auto_t *want = cor_copy(object);
    agent_set_owner(want, site->applied, false);
    cor_plan_update(site->plan, object, want, "it is to outlive the work");
}

bool agent_plan_pruning(const struct agent_site *site, bool may_delete)
{
    json_auto_t *stored = stored_new(site);
    json_auto_t *wanted = wanted_new(site, stored);
    bool is_any_left = false;
    cor_each_member (id, entry, stored) {
        if (cor_has(wanted, id) || may_be_wanted(site, entry))
            continue;

        cor_plan_group(site->plan, id, 0);
        const json_t *owned;
        struct cor_error err;
        bool is_known = find_owned(site, entry, &owned, &err);
        if (!is_known)
            cor_plan_fail(site->plan, &err);
        else if (owned)
            give_up(site, entry, owned, may_delete);
        is_any_left |= !is_known || owned;
    }
    return is_any_left;
}
