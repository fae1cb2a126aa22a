#include "agent/internal.h"

#include <stdio.h>
#include <string.h>

bool agent_is_bare_namespace(const json_t *manifest)
{
    return cor_is_kind(manifest, &cor_kind_namespace) && cor_len(cor_labels(manifest)) == 0 &&
           cor_len(cor_annotations(manifest)) == 0 && cor_len(cor_get(manifest, "spec")) == 0 &&
           !cor_has(manifest, "metadata", "finalizers");
}

static bool identify(const struct cor_view *view, struct agent_manifest *manifest,
                     struct cor_error *err)
{
    const json_t *given = manifest->given;
    const char *api_version = meta_get_nonempty(given, "apiVersion");
    if (!api_version || !*cor_kind_name(given) || !*cor_name(given))
        return cor_fail(err, COR_E_INVALID,
                        "a manifest needs an 'apiVersion', a 'kind' and a 'metadata.name'");

    cor_auto_free char *group = hyb_group_new(given);
    struct cor_kind_query query = {
        .group = group,
        .version = *group ? api_version + strlen(group) + 1 : api_version,
        .kind = cor_kind_name(given),
    };
    manifest->kind = cor_view_find_kind(view, query, err);
    if (!manifest->kind)
        return false;
    if (manifest->kind->is_cluster_scoped)
        manifest->key.ns = "";
    return manifest->kind->is_cluster_scoped || *manifest->key.ns ||
           cor_fail(err, COR_E_INVALID, "%s '%s' needs a 'metadata.namespace'", query.kind,
                    manifest->key.name);
}

static bool watch(const struct cor_view *view, struct agent_manifest *manifest,
                  struct cor_error *err)
{
    if (cor_kind_equal(manifest->kind, &kind_applied_manifest_work))
        return cor_fail(err, COR_E_INVALID,
                        "AppliedManifestWorks are for the agent alone to write");
    manifest->is_watched = agent_check_reach(view, manifest->kind, manifest->key, err) &&
                           cor_view_watch(view, manifest->kind, err);
    return manifest->is_watched;
}

/* Two manifests for one object would overwrite each other for ever. */
static bool check_unique(const struct agent_manifest *manifest, json_t *seen, struct cor_error *err)
{
    json_t *names =
        cor_edit_object(seen, manifest->kind->group, manifest->kind->name, manifest->key.ns);
    return meta_add_key(names, manifest->key.name) ||
           cor_fail(err, COR_E_INVALID, "an earlier manifest is for %s '%s' too",
                    manifest->kind->name, manifest->key.name);
}

/*
 * A Namespace's labels set its Pod Security level, so a confined agent must not change them. A work
 * may ask only that the Namespace exist.
 */
static bool confine_namespace(const struct cor_view *view, struct agent_manifest *manifest,
                              struct cor_error *err)
{
    if (!agent_is_confined(view) || !cor_kind_equal(manifest->kind, &cor_kind_namespace) ||
        manifest->strategy == AGENT_READ_ONLY)
        return true;
    manifest->strategy = AGENT_CREATE_ONLY;
    manifest->is_orphaned = true;
    return agent_is_bare_namespace(manifest->given) ||
           cor_fail(err, COR_E_INVALID, "a confined agent does not change Namespace '%s'",
                    manifest->key.name);
}

/* The ordinal is left out, so that a manifest keeps its result when others come and go. */
static void set_hash(struct agent_manifest *manifest)
{
    cor_auto_buf strategy = {0};
    cor_buf_printf(&strategy, "%d", manifest->strategy);
    if (manifest->apply_options)
        cor_json_write(&strategy, manifest->apply_options);
    snprintf(manifest->hash, sizeof manifest->hash, "%.*s-%.8s", AGENT_CONTENT_DIGITS,
             cor_json_sha256(manifest->given).hex, cor_sha256(strategy.data, strategy.len).hex);
}

struct agent_manifests *agent_manifests_new(const struct cor_view *view, const json_t *work)
{
    size_t len = hyb_payload_count(work);
    struct agent_manifests *manifests =
        cor_alloc(sizeof *manifests + len * sizeof *manifests->items);
    manifests->len = len;

    json_auto_t *seen = cor_object_new();
    for (size_t i = 0; i < len; i++) {
        struct agent_manifest *manifest = &manifests->items[i];
        manifest->ordinal = i;
        manifest->given = hyb_payload_at(work, i);
        manifest->key = cor_key_of(manifest->given);

        struct cor_error err;
        if (!identify(view, manifest, &err) || !watch(view, manifest, &err) ||
            !agent_check_options(work, &err) || !agent_read_options(work, manifest, &err) ||
            !check_unique(manifest, seen, &err) || !confine_namespace(view, manifest, &err))
            manifest->refusal = err;
        set_hash(manifest);
    }
    return manifests;
}

const json_t *agent_object_of(const struct cor_view *view, const struct agent_manifest *manifest)
{
    return manifest->is_watched ? cor_view_get(view, manifest->kind, manifest->key) : NULL;
}
