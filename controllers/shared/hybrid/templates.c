#include "shared/hybrid/templates.h"

#include "builtin/kinds.h"
#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/reasons.h"
#include "meta/values.h"

#include <coracle/patch.h>

#include <string.h>

/* A pattern is a key, or a prefix and then "*". */
static bool matches(const char *key, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        size_t len = strcspn(*patterns, "*");
        if (strncmp(key, *patterns, len) == 0 && ((*patterns)[len] || !key[len]))
            return true;
    }
    return false;
}

/* `map` is "labels" or "annotations". It goes too, if nothing is left of it. */
static void drop_keys(json_t *object, const char *map, const char *const *patterns)
{
    cor_each_member (key, value, cor_get(object, "metadata", map)) {
        if (matches(key, patterns))
            cor_unset(object, "metadata", map, key);
    }
    if (cor_len(cor_get(object, "metadata", map)) == 0)
        cor_unset(object, "metadata", map);
}

static bool check_form(const json_t *object, struct cor_error *err)
{
    static const struct {
        const char *name;
        enum cor_type type;
    } members[] = {
        {"name", COR_STRING},
        {"namespace", COR_STRING},
        {"labels", COR_OBJECT},
        {"annotations", COR_OBJECT},
    };

    if (!meta_get_nonempty(object, "apiVersion") || !*cor_kind_name(object))
        return hyb_fail(err, HYB_INVALID_TEMPLATE, "a template needs an 'apiVersion' and a 'kind'");
    for (size_t i = 0; i < COR_COUNT(members); i++) {
        const json_t *value = cor_get(object, "metadata", members[i].name);
        if (value && cor_type_of(value) != members[i].type)
            return hyb_fail(err, HYB_INVALID_TEMPLATE, "a template's 'metadata.%s' must be %s",
                            members[i].name, cor_type_name(members[i].type));
    }
    return true;
}

/* A null is left out: the server would store "", and the payload would never match again. */
static void copy_foreign_keys(json_t *to, const json_t *from, const char *map)
{
    cor_each_member (key, value, cor_get(from, "metadata", map)) {
        bool is_ours = matches(key, COR_STRINGS("core.hybridapp.io/*", "coracle.dev/*"));
        if (cor_type_of(value) != COR_NULL && (!is_ours || cor_str_equal(key, HYB_OUTPUT_OF)))
            cor_set(to, value, "metadata", map, key);
    }
}

json_t *hyb_normalised_new(const json_t *object, struct cor_error *err)
{
    if (!check_form(object, err))
        return NULL;

    json_t *normal = cor_copy(object);
    cor_unset(normal, "status");
    cor_unset(normal, "metadata");
    if (*cor_name(object))
        cor_set_str(normal, cor_name(object), "metadata", "name");
    if (*cor_namespace(object))
        cor_set_str(normal, cor_namespace(object), "metadata", "namespace");
    copy_foreign_keys(normal, object, "labels");
    copy_foreign_keys(normal, object, "annotations");
    return normal;
}

static void drop_addresses(json_t *service)
{
    if (!cor_is(service, "None", "spec", "clusterIP"))
        cor_unset(service, "spec", "clusterIP");
    if (!cor_is(cor_at(cor_get(service, "spec", "clusterIPs"), 0), "None"))
        cor_unset(service, "spec", "clusterIPs");
    cor_unset(service, "spec", "ipFamilies");
    cor_unset(service, "spec", "healthCheckNodePort");
    cor_each_edit (port, cor_edit(service, "spec", "ports")) {
        if (cor_has(port, "nodePort"))
            cor_unset(port, "nodePort");
    }
}

static void drop_generated_selector(json_t *job)
{
    const char *const *labels = COR_STRINGS("controller-uid", "batch.kubernetes.io/controller-uid",
                                            "job-name", "batch.kubernetes.io/job-name");
    if (cor_get_bool(job, false, "spec", "manualSelector"))
        return;
    cor_unset(job, "spec", "selector");
    drop_keys(job, "labels", labels);
    if (cor_get_object(job, "spec", "template"))
        drop_keys(cor_edit(job, "spec", "template"), "labels", labels);
}

static void drop_binding(json_t *claim)
{
    cor_unset(claim, "spec", "volumeName");
    drop_keys(claim, "annotations",
              COR_STRINGS("pv.kubernetes.io/*", "volume.kubernetes.io/*",
                          "volume.beta.kubernetes.io/storage-provisioner*"));
}

static void drop_assigned(json_t *object)
{
    if (cor_is_kind(object, &kind_service))
        drop_addresses(object);
    else if (cor_is_kind(object, &kind_job))
        drop_generated_selector(object);
    else if (cor_is_kind(object, &kind_persistent_volume_claim))
        drop_binding(object);
    else if (cor_is_kind(object, &kind_deployment))
        drop_keys(object, "annotations", COR_STRINGS(DEPLOYMENT_REVISION_ANNOTATION));
    else if (cor_is_kind(object, &kind_daemon_set))
        drop_keys(object, "annotations", COR_STRINGS("deprecated.daemonset.template.generation"));
    else if (cor_is_kind(object, &kind_service_account))
        cor_unset(object, "secrets");
    else if (cor_is_kind(object, &kind_pod))
        cor_unset(object, "spec", "nodeName");
}

json_t *hyb_captured_new(const json_t *object, struct cor_error *err)
{
    static const char *const left_by_tools[] = {
        HYB_OUTPUT_OF,
        HYB_HOSTING_DEPLOYABLE,
        HYB_HOSTING_MANIFEST_WORK,
        "apps.open-cluster-management.io/hosting-subscription",
        "apps.open-cluster-management.io/sync-source",
        COR_LAST_APPLIED_ANNOTATION,
        "tools.hybridapp.io/hosting-subscription",
        "tools.hybridapp.io/sync-source",
        NULL,
    };

    json_t *captured = hyb_normalised_new(object, err);
    if (!captured)
        return NULL;
    drop_keys(captured, "labels", COR_STRINGS(HYB_OUTPUT_OF));
    drop_keys(captured, "annotations", left_by_tools);
    drop_assigned(captured);
    if (cor_len(cor_get(captured, "metadata")) == 0)
        cor_unset(captured, "metadata");
    return captured;
}

bool hyb_same_identity(const json_t *a, const json_t *b)
{
    cor_auto_free char *group_a = hyb_group_new(a);
    cor_auto_free char *group_b = hyb_group_new(b);
    return cor_str_equal(group_a, group_b) && cor_str_equal(cor_kind_name(a), cor_kind_name(b)) &&
           cor_str_equal(cor_namespace(a), cor_namespace(b)) &&
           cor_str_equal(cor_name(a), cor_name(b));
}

bool hyb_is_bare(const json_t *template)
{
    cor_each_member (key, value, template) {
        if (!cor_is_among(key, COR_STRINGS("apiVersion", "kind", "metadata")))
            return false;
    }
    return true;
}

bool hyb_same_payload(const json_t *a, const json_t *b)
{
    struct cor_error err;
    json_auto_t *normal_a = hyb_normalised_new(a, &err);
    json_auto_t *normal_b = hyb_normalised_new(b, &err);
    return normal_a && normal_b && cor_equal(normal_a, normal_b);
}

static void fill_in(json_t *object, const json_t *values)
{
    cor_each_member (key, value, values) {
        if (!cor_has(object, key))
            cor_set(object, value, key);
        else if (cor_get_object(object, key))
            fill_in(cor_edit(object, key), value);
    }
}

void hyb_keep_assigned(json_t *want, const json_t *live)
{
    json_auto_t *bare = cor_copy(live);
    drop_assigned(bare);
    json_auto_t *assigned = cor_merge_diff_new(bare, live);
    if (cor_has(assigned, "spec", "ports"))
        cor_unset(assigned, "spec", "ports"); /* The server matches node ports up by itself. */
    fill_in(want, assigned);
}

static const char *type_of(const json_t *entry)
{
    return meta_get_nonempty(entry, "deployerType") ?: HYB_KUBERNETES;
}

const json_t *hyb_template_entry(const json_t *hdpl, const char *type)
{
    const json_t *last = NULL;
    cor_each (entry, cor_get_array(hdpl, "spec", "hybridtemplates")) {
        if (cor_str_equal(type_of(entry), type))
            last = entry;
    }
    return last;
}
