#include "manifests.h"

#include "nodes.h"

#include "base/log.h"

#include "builtin/kinds.h"
#include "hybrid/kinds.h"
#include "shared/hybrid/hybrid.h"

#include <ctype.h>
#include <string.h>

static const struct cor_kind namespace_kind = {.group = "", .name = "Namespace"};

/* Identifiers. */

/* This is right for every kind that the stories deploy. */
static char *plural_new(const json_t *object)
{
    char *plural = cor_format("%ss", cor_kind_name(object));
    for (char *letter = plural; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return plural;
}

static bool identifies(const json_t *identifier, const json_t *object)
{
    cor_auto_free char *group = hyb_group_new(object);
    cor_auto_free char *plural = plural_new(object);
    return cor_is(identifier, cor_name(object), "name") && cor_is(identifier, plural, "resource") &&
           cor_str_equal(cor_get_str_or(identifier, "", "group"), group) &&
           cor_str_equal(cor_get_str_or(identifier, "", "namespace"), cor_namespace(object));
}

const json_t *manifest_config(const json_t *wrapper, const json_t *object)
{
    cor_each (config, cor_get(wrapper, "spec", "manifestConfigs")) {
        if (identifies(cor_get(config, "resourceIdentifier"), object))
            return config;
    }
    return NULL;
}

json_t *manifest_meta_new(const json_t *manifest, size_t ordinal)
{
    cor_auto_free char *group = hyb_group_new(manifest);
    cor_auto_free char *plural = plural_new(manifest);
    const char *api_version = cor_get_str_or(manifest, "", "apiVersion");
    json_t *meta = cor_object_new();
    cor_set_int(meta, (int64_t)ordinal, "ordinal");
    cor_set_str(meta, group, "group");
    cor_set_str(meta, api_version + (*group ? strlen(group) + 1 : 0), "version");
    cor_set_str(meta, cor_kind_name(manifest), "kind");
    cor_set_str(meta, plural, "resource");
    cor_set_str(meta, cor_namespace(manifest), "namespace");
    cor_set_str(meta, cor_name(manifest), "name");
    return meta;
}

/* Applying. */

static bool is_to_be_owned(const json_t *wrapper, const json_t *manifest)
{
    const json_t *option = cor_get(wrapper, "spec", "deleteOption");
    if (!cor_is(option, "SelectivelyOrphan", "propagationPolicy"))
        return !cor_is(option, "Orphan", "propagationPolicy");
    cor_each (rule, cor_get(option, "selectivelyOrphans", "orphaningRules")) {
        if (identifies(rule, manifest))
            return false;
    }
    return true;
}

static bool has_namespace(const struct site *site, const char *ns)
{
    return !*ns || !cor_annotation(site->cluster, BARE) ||
           cor_storage_get(site->ledger, &namespace_kind, (struct cor_key){"", ns});
}

static bool differ(const json_t *a, const json_t *b, const char *member)
{
    return !cor_equal(cor_get(a, member), cor_get(b, member));
}

static const char *objection_to_change(const json_t *have, const json_t *manifest,
                                       const json_t *strategy)
{
    bool is_job = cor_is_kind(have, &cor_kind_job);

    /* An update sends the bare manifest, without the selector or the volume that was assigned. */
    if (!cor_is(strategy, "ServerSideApply", "type"))
        return is_job || claim_is_bound(have) ? "spec: field is immutable" : NULL;
    if (cor_has(have, NOTES, "wasUpdated") &&
        !cor_get_bool(strategy, false, "serverSideApply", "force") &&
        (differ(have, manifest, "spec") || differ(have, manifest, "data")))
        return "Apply failed with 1 conflict: conflict with \"work\" using v1";
    if (is_job && differ(cor_get(have, "spec"), cor_get(manifest, "spec"), "template"))
        return "spec.template: Invalid value: field is immutable";
    return NULL;
}

/* The server dates a manager's entry by the last write with which it changed something. */
static void note_manager(const struct site *site, json_t *object, const json_t *have)
{
    cor_set(object, cor_get(have, "metadata", "managedFields"), "metadata", "managedFields");
    if (have && !differ(have, object, "spec") && !differ(have, object, "data") &&
        cor_equal(cor_annotations(have), cor_annotations(object)))
        return;
    json_t *entry = cor_object_new();
    cor_set_str(entry, "work-agent", "manager");
    cor_set_str(entry, site_now(site).text, "time");
    cor_unset(object, "metadata", "managedFields");
    cor_push(object, entry, "metadata", "managedFields");
}

static void name_owners(json_t *object)
{
    cor_unset(object, "metadata", "ownerReferences");
    cor_each_member (name, owns, cor_get(object, NOTES, "wrappers")) {
        if (!cor_as_bool(owns, false))
            continue;
        cor_auto_free char *its_name = cor_format("hub-%s", name);
        json_t *owner = cor_object_new();
        cor_set_str(owner, "AppliedManifestWork", "kind");
        cor_set_str(owner, its_name, "name");
        cor_push(object, owner, "metadata", "ownerReferences");
    }
}

static void store(struct site *site, const json_t *wrapper, const json_t *manifest,
                  const json_t *strategy)
{
    const json_t *have = site_get(site, manifest);
    json_t *object = cor_copy(manifest);
    cor_set(object, cor_get(have, "status"), "status");
    cor_set(object, cor_get(have, NOTES), NOTES);
    cor_set_bool(object, is_to_be_owned(wrapper, manifest), NOTES, "wrappers", cor_name(wrapper));
    name_owners(object);
    if (cor_is(strategy, "ServerSideApply", "type"))
        note_manager(site, object, have);
    else
        cor_set_bool(object, true, NOTES, "wasUpdated");
    cor_storage_put(site->ledger, object);
}

const char *manifest_apply(struct site *site, const json_t *wrapper, const json_t *manifest,
                           bool is_refused)
{
    const json_t *strategy = cor_get(manifest_config(wrapper, manifest), "updateStrategy");
    const json_t *have = site_get(site, manifest);
    if (cor_is(strategy, "ReadOnly", "type"))
        return NULL;
    if (is_refused)
        return "forbidden: the cluster's policy denies it";
    if (have && cor_is(strategy, "CreateOnly", "type"))
        return NULL;
    if (!has_namespace(site, cor_namespace(manifest)))
        return "its namespace is not found";

    const char *objection = have ? objection_to_change(have, manifest, strategy) : NULL;
    if (!objection)
        store(site, wrapper, manifest, strategy);
    return objection;
}

/* Deleting. */

static bool lists(const struct site *site, const json_t *wrapper, const json_t *object)
{
    for (size_t i = 0; i < hyb_payload_count(wrapper); i++) {
        if (site_get(site, hyb_payload_at(wrapper, i)) == object)
            return true;
    }
    return false;
}

static bool has_owner(const json_t *object)
{
    return cor_has(object, "metadata", "ownerReferences");
}

static void delete_with_contents(struct site *site, const json_t *objects, const json_t *object)
{
    cor_log_info("agent deletes", "site", site->name, "kind", cor_kind_name(object), "name",
                 cor_name(object));
    cor_storage_remove(site->ledger, object);
    cor_each (other, cor_is_kind(object, &namespace_kind) ? objects : NULL) {
        if (cor_str_equal(cor_namespace(other), cor_name(object)))
            cor_storage_remove(site->ledger, other);
    }
}

void manifests_release(struct site *site, const char *name, const json_t *wrapper)
{
    const json_t *objects = site_objects(site);
    cor_each (object, objects) {
        if (!cor_has(object, NOTES, "wrappers", name) || !site_get(site, object) ||
            lists(site, wrapper, object))
            continue;
        json_auto_t *released = cor_copy(object);
        cor_unset(released, NOTES, "wrappers", name);
        name_owners(released);
        if (has_owner(object) && !has_owner(released))
            delete_with_contents(site, objects, object);
        else
            cor_storage_put(site->ledger, cor_take(&released));
    }
}
