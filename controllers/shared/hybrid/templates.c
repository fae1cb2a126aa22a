#include "shared/hybrid/hybrid.h"

#include <coracle/patch.h>

#include <inttypes.h>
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
    if (cor_is_kind(object, &cor_kind_service))
        drop_addresses(object);
    else if (cor_is_kind(object, &cor_kind_job))
        drop_generated_selector(object);
    else if (cor_is_kind(object, &cor_kind_persistent_volume_claim))
        drop_binding(object);
    else if (cor_is_kind(object, &kind_deployment))
        drop_keys(object, "annotations", COR_STRINGS(DEPLOYMENT_REVISION_ANNOTATION));
    else if (cor_is_kind(object, &kind_daemon_set))
        drop_keys(object, "annotations", COR_STRINGS("deprecated.daemonset.template.generation"));
    else if (cor_is_kind(object, &cor_kind_service_account))
        cor_unset(object, "secrets");
    else if (cor_is_kind(object, &cor_kind_pod))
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

static void keep_if_unset(json_t *want, const json_t *live, const char *field)
{
    if (!cor_has(want, "spec", field))
        cor_set(want, cor_get(live, "spec", field), "spec", field);
}

json_t *hyb_updated_new(const json_t *live, const json_t *want)
{
    json_t *updated = cor_copy(want);
    hyb_keep_assigned(updated, live);
    keep_if_unset(updated, live, "replicas");
    keep_if_unset(updated, live, "storageClassName");

    cor_set(updated, cor_get(live, "status"), "status");
    cor_set(updated, cor_get(live, "metadata"), "metadata");
    cor_set_all(updated, cor_labels(want), "metadata", "labels");
    cor_set_all(updated, cor_annotations(want), "metadata", "annotations");
    return updated;
}

/*
 * Who wrote which fields of a live object. The server records the managers of a write before it
 * assigns addresses, node ports and default classes. So a field with a manager was chosen by a
 * user, and one without was assigned.
 */
struct authorship {
    const json_t *managed_fields;
    const json_t *last_applied; /* for a dump, which leaves the managed fields out */
};

static json_t *last_applied_new(const json_t *object)
{
    struct cor_error ignored;
    const char *text = cor_annotation(object, COR_LAST_APPLIED_ANNOTATION);
    return text ? cor_json_parse(text, strlen(text), &ignored) : NULL;
}

static bool was_written(struct authorship authorship, const char *field)
{
    cor_auto_free char *key = cor_format("f:%s", field);
    cor_each (entry, authorship.managed_fields) {
        if (cor_has(entry, "fieldsV1", "f:spec", key))
            return true;
    }
    return cor_has(authorship.last_applied, "spec", field);
}

static bool was_node_port_written(struct authorship authorship, const json_t *port)
{
    cor_auto_free char *key =
        cor_format("k:{\"port\":%" PRId64 ",\"protocol\":\"%s\"}", cor_get_int(port, 0, "port"),
                   cor_get_str_or(port, "TCP", "protocol"));
    cor_each (entry, authorship.managed_fields) {
        if (cor_has(entry, "fieldsV1", "f:spec", "f:ports", key, "f:nodePort"))
            return true;
    }
    cor_each (applied, cor_get(authorship.last_applied, "spec", "ports")) {
        if (cor_equal(cor_get(applied, "nodePort"), cor_get(port, "nodePort")))
            return true;
    }
    return false;
}

static void keep(json_t *template, const json_t *object, const char *field)
{
    cor_set(template, cor_get(object, "spec", field), "spec", field);
}

static void keep_chosen_addresses(json_t *template, const json_t *service,
                                  struct authorship authorship)
{
    static const char *const fields[] = {"clusterIP", "clusterIPs", "ipFamilies",
                                         "healthCheckNodePort"};

    /* Every Service that a server has stored has a cluster IP. Without one, this is a manifest. */
    bool is_manifest = !cor_has(service, "spec", "clusterIP");
    for (size_t i = 0; i < COR_COUNT(fields); i++) {
        if (is_manifest || was_written(authorship, fields[i]))
            keep(template, service, fields[i]);
    }
    cor_each_edit (port, cor_edit(template, "spec", "ports")) {
        const json_t *live = cor_at(cor_get(service, "spec", "ports"), cor_index_of(port));
        if (cor_has(live, "nodePort") && (is_manifest || was_node_port_written(authorship, live)))
            cor_set(port, cor_get(live, "nodePort"), "nodePort");
    }
}

static void keep_chosen_storage(json_t *template, const json_t *claim, struct authorship authorship)
{
    if (!cor_annotation(claim, "pv.kubernetes.io/bound-by-controller") &&
        was_written(authorship, "volumeName"))
        keep(template, claim, "volumeName");
    bool is_known = authorship.managed_fields || authorship.last_applied;
    if (is_known && !was_written(authorship, "storageClassName"))
        cor_unset(template, "spec", "storageClassName");
}

json_t *hyb_template_from_new(const json_t *object, struct cor_error *err)
{
    json_t *template = hyb_captured_new(object, err);
    if (!template)
        return NULL;

    json_auto_t *last_applied = last_applied_new(object);
    struct authorship authorship = {cor_get(object, "metadata", "managedFields"), last_applied};
    if (cor_is_kind(object, &cor_kind_service))
        keep_chosen_addresses(template, object, authorship);
    else if (cor_is_kind(object, &cor_kind_persistent_volume_claim))
        keep_chosen_storage(template, object, authorship);
    return template;
}

const char *hyb_template_type(const json_t *entry)
{
    return meta_get_nonempty(entry, "deployerType") ?: HYB_KUBERNETES;
}

const json_t *hyb_template_entry(const json_t *hdpl, const char *type)
{
    const json_t *last = NULL;
    cor_each (entry, cor_get_array(hdpl, "spec", "hybridtemplates")) {
        if (cor_str_equal(hyb_template_type(entry), type))
            last = entry;
    }
    return last;
}

const json_t *hyb_template_of(const json_t *hdpl, const char *type)
{
    return cor_get(hyb_template_entry(hdpl, type), "template");
}

bool hyb_has_template_of_kind(const json_t *hdpl, const struct cor_kind *kind)
{
    cor_each (entry, cor_get(hdpl, "spec", "hybridtemplates")) {
        if (cor_is_kind(cor_get(entry, "template"), kind))
            return true;
    }
    return false;
}
