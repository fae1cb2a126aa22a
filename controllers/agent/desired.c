#include "agent/internal.h"
#include "agent/jsonpath.h"

#include <coracle/patch.h>

#include <string.h>

/* Go programs write `creationTimestamp: null` into pod templates, and the server drops it. */
static void drop_nulls(json_t *value)
{
    cor_each_member (key, member, value) {
        if (cor_type_of(member) == COR_NULL)
            cor_unset(value, key);
        else
            drop_nulls(cor_edit(value, key));
    }
    cor_each_edit (element, value)
        drop_nulls(element);
}

/* We check this ourselves, since the server's error would quote the secret value in the status. */
static bool check_strings(const json_t *secret, const char *member, struct cor_error *err)
{
    const json_t *data = cor_get(secret, member);
    if (data && !cor_as_object(data))
        return cor_fail(err, COR_E_INVALID, "'%s' must be a mapping", member);
    cor_each_member (key, value, data) {
        if (!cor_as_str(value))
            return cor_fail(err, COR_E_INVALID, "'%s.%s' must be a string", member, key);
    }
    return true;
}

/* The server never stores `stringData`, so we could neither compare it nor manage its keys. */
static bool encode_string_data(json_t *secret, struct cor_error *err)
{
    if (!check_strings(secret, "data", err) || !check_strings(secret, "stringData", err))
        return false;
    cor_each_member (key, value, cor_get(secret, "stringData")) {
        cor_auto_buf encoded = {0};
        cor_buf_add_base64(&encoded, cor_as_str(value), strlen(cor_as_str(value)));
        cor_set_str(secret, cor_buf_str(&encoded), "data", key);
    }
    cor_unset(secret, "stringData");
    return true;
}

/*
 * Most metadata belongs to the cluster that the manifest was read from. An owner reference, above
 * all, would name no object here, and the garbage collector would delete ours.
 */
json_t *agent_desired_new(const struct agent_manifest *manifest, struct cor_error *err)
{
    json_auto_t *want = cor_copy(manifest->given);
    cor_each_member (key, value, cor_get(want, "metadata")) {
        if (!cor_is_among(key, COR_STRINGS("name", "labels", "annotations", "finalizers")))
            cor_unset(want, "metadata", key);
    }
    cor_set_str(want, meta_nonempty(manifest->key.ns), "metadata", "namespace");
    if (manifest->kind->has_status)
        cor_unset(want, "status");
    drop_nulls(want);
    return !cor_is_kind(want, &cor_kind_secret) || encode_string_data(want, err) ? cor_take(&want)
                                                                                 : NULL;
}

/* What an update must not remove, although the manifest lacks it. */

static void keep_if_blank(json_t *want, const json_t *live, const char *key)
{
    if (cor_as_object(want) && meta_is_blank(want, key) && cor_has(live, key))
        cor_set(want, cor_get(live, key), key);
}

/* The server refuses a Pod's spec without what admission has added, such as the token's volume. */
static void keep_pod_spec(json_t *want, const json_t *live)
{
    json_auto_t *spec_alone = cor_copy(want);
    cor_unset(spec_alone, "metadata");
    if (cor_is_converged(live, spec_alone))
        cor_set(want, cor_get(live, "spec"), "spec");
}

void agent_keep_filled_in(json_t *want, const json_t *live)
{
    if (cor_is_kind(live, &cor_kind_pod))
        keep_pod_spec(want, live);
    if (cor_is_kind(live, &cor_kind_persistent_volume))
        keep_if_blank(cor_edit(want, "spec"), cor_get(live, "spec"), "claimRef");
    if (cor_is_kind(live, &cor_kind_secret) &&
        cor_is(live, "kubernetes.io/service-account-token", "type")) {
        cor_each_member (key, value, cor_get(live, "data"))
            keep_if_blank(cor_edit_object(want, "data"), cor_get(live, "data"), key);
    }

    /*
     * Injectors such as cert-manager fill in these: of an APIService, a CRD and admission webhooks.
     */
    keep_if_blank(cor_edit(want, "spec"), cor_get(live, "spec"), "caBundle");
    keep_if_blank(cor_edit(want, "spec", "conversion", "webhook", "clientConfig"),
                  cor_get(live, "spec", "conversion", "webhook", "clientConfig"), "caBundle");
    cor_each_edit (webhook, cor_edit(want, "webhooks")) {
        const json_t *present =
            cor_find(cor_get(live, "webhooks"), "name", cor_get_str(webhook, "name"));
        keep_if_blank(cor_edit(webhook, "clientConfig"), cor_get(present, "clientConfig"),
                      "caBundle");
    }
}

/*
 * The fields in `ignoreFields`. If an apply left one out, the server could remove it, so it is sent
 * with its live value.
 */

/*
 * Two lists may have their elements in different places, as after a sidecar was injected, so they
 * are paired by name. A name can repeat, as when two containers set the same variable. The second
 * with that name is then paired with the second.
 */
static const json_t *counterpart(const json_t *parents, size_t position, const json_t *live_parents)
{
    const char *name = cor_get_str(cor_at(parents, position), "name");
    if (!name)
        return cor_at(live_parents, position);

    size_t earlier = 0;
    for (size_t i = 0; i < position; i++)
        earlier += cor_is(cor_at(parents, i), name, "name");
    cor_each (live, live_parents) {
        if (cor_is(live, name, "name") && earlier-- == 0)
            return live;
    }
    return NULL;
}

static bool keep_at_path(json_t *want, const json_t *live, const char *path, struct cor_error *err)
{
    cor_auto_free char *parent_path = cor_str_copy(path);
    cor_auto_free char *key = jsonpath_take_last_key(parent_path, err);
    json_auto_t *parents = key ? jsonpath_find_new(want, parent_path, err) : NULL;
    json_auto_t *live_parents = parents ? jsonpath_find_new(live, parent_path, err) : NULL;
    if (!live_parents)
        return false;
    cor_each_edit (parent, parents) {
        if (cor_has(parent, key))
            cor_set(parent, cor_get(counterpart(parents, cor_index_of(parent), live_parents), key),
                    key);
    }
    return true;
}

static bool keep_at_pointer(json_t *want, const json_t *live, const char *pointer,
                            struct cor_error *err)
{
    if (*pointer != '/')
        return cor_fail(err, COR_E_INVALID, "a JSON pointer must start with '/'");
    const json_t *value = jsonpath_at_pointer(live, pointer);
    return !jsonpath_at_pointer(want, pointer) ||
           cor_json_patch_apply(&want, value ? "replace" : "remove", pointer, value, err);
}

static bool keep_each(json_t *want, const json_t *live, const json_t *paths,
                      bool (*keep)(json_t *, const json_t *, const char *, struct cor_error *),
                      struct cor_error *err)
{
    cor_each (path, paths) {
        if (!keep(want, live, cor_as_str(path) ?: "", err))
            return cor_wrap(err, "'ignoreFields' has '%s'", cor_as_str(path) ?: "");
    }
    return true;
}

bool agent_keep_ignored(json_t *want, const json_t *live, const struct agent_manifest *manifest,
                        bool is_new, struct cor_error *err)
{
    /* Kubernetes writes the rules of an aggregated ClusterRole. */
    if (cor_str_equal(manifest->kind->group, "rbac.authorization.k8s.io") &&
        cor_has(want, "aggregationRule"))
        cor_set(want, cor_get(live, "rules"), "rules");

    cor_each (field, cor_get(manifest->apply_options, "ignoreFields")) {
        if (is_new && cor_is(field, "OnSpokeChange", "condition"))
            continue;
        if (!keep_each(want, live, cor_get(field, "jsonPaths"), keep_at_path, err) ||
            !keep_each(want, live, cor_get(field, "jsonPointers"), keep_at_pointer, err))
            return false;
    }
    return true;
}
