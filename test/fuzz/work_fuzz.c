/*
 * A ManifestWork as the agent reads it: its options, the object that its first manifest asks for,
 * and the feedback. An input is a mapping of the `work`, and the `live` object in the cluster.
 */
#include "agent/internal.h"
#include "support/target.h"
#include "json/yaml.h"

#include <string.h>

#define SECRET_DATA "c2VjcmV0IGRhdGE="

/* The hub must not be able to claim an owner or a version, or to reach another namespace. */
static void check_desired(const struct agent_manifest *manifest, const json_t *want)
{
    cor_each_member (key, value, cor_get(want, "metadata")) {
        require(cor_is_among(
                    key, COR_STRINGS("name", "namespace", "labels", "annotations", "finalizers")),
                "'metadata.%s' would be sent", key);
    }
    require(cor_str_equal(cor_namespace(want), manifest->key.ns), "the namespace has changed");
    require(!cor_is_kind(want, &cor_kind_secret) || !cor_has(want, "stringData"),
            "'stringData' would be sent");
}

/* If the cluster holds just what is wanted, ignoring fields must not call for a write. */
static void check_ignored(const struct agent_manifest *manifest, const json_t *want,
                          const json_t *live)
{
    struct cor_error err;
    json_auto_t *converged = cor_copy(want);
    if (agent_keep_ignored(converged, want, manifest, false, &err))
        require_equal(converged, want, "ignoring fields changes a converged object");
    else
        require_refusal(&err);

    json_auto_t *untouched = cor_copy(live);
    json_auto_t *kept = cor_copy(want);
    if (!agent_keep_ignored(kept, live, manifest, false, &err))
        require_refusal(&err);
    agent_keep_filled_in(kept, live);
    require_equal(live, untouched, "the cached object has been changed");
}

/* OCM's CRD refuses the whole status for any of these. */
static void check_feedback(const struct agent_manifest *manifest, const json_t *live)
{
    cor_auto_buf failures = {0};
    json_auto_t *values = agent_feedback_new(manifest, live, &failures);
    cor_each (value, values) {
        require(cor_find(values, "name", cor_get_str(value, "name")) == value,
                "a name is repeated");
        require(strlen(cor_get_str_or(value, "", "fieldValue", "jsonRaw")) <= 1024,
                "a value is too long");
    }
}

/* Whatever the rules ask for, the hub learns nothing of a Secret's data. */
static void check_secrecy(const struct agent_manifest *manifest)
{
    json_auto_t *secret = cor_object_new();
    cor_set_str(secret, "v1", "apiVersion");
    cor_set_str(secret, "Secret", "kind");
    cor_set_str(secret, SECRET_DATA, "data", "password");
    cor_set_annotation(secret, COR_LAST_APPLIED_ANNOTATION, SECRET_DATA);

    cor_auto_buf failures = {0};
    cor_auto_buf text = {0};
    json_auto_t *values = agent_feedback_new(manifest, secret, &failures);
    cor_each (value, values)
        cor_json_write(&text, cor_get(value, "fieldValue"));
    require(!strstr(cor_buf_str(&text), SECRET_DATA), "the feedback has a Secret's data");
}

static void check(struct cor_span input)
{
    json_auto_t *scene = strict_json_new(input);
    const json_t *work = cor_get(scene, "work");
    const json_t *live = cor_get_object(scene, "live");
    const json_t *given = hyb_payload_at(work, 0);
    if (!live || !*cor_name(given))
        return;
    struct agent_manifest manifest = {
        .given = given,
        .kind = cor_is_kind(given, &cor_kind_secret) ? &cor_kind_secret : &kind_deployment,
        .key = cor_key_of(given),
    };

    struct cor_error err;
    bool is_supported = agent_check_size(work, &err) && agent_check_options(work, &err) &&
                        agent_read_options(work, &manifest, &err);
    json_auto_t *want = is_supported ? agent_desired_new(&manifest, &err) : NULL;
    if (!want) {
        require_refusal(&err);
        return;
    }
    check_desired(&manifest, want);
    check_ignored(&manifest, want, live);
    check_feedback(&manifest, live);
    check_secrecy(&manifest);
}

static const char scenes[] =
    "live: &web\n"
    "  apiVersion: apps/v1\n"
    "  kind: Deployment\n"
    "  metadata: {namespace: shop, name: web, uid: u, labels: {a: b}}\n"
    "  spec: {replicas: 2, template: {spec: {containers: [{name: c, image: one}]}}}\n"
    "  status: {replicas: 2, conditions: [{type: Available, status: 'True'}]}\n"
    "work:\n"
    "  apiVersion: work.open-cluster-management.io/v1\n"
    "  kind: ManifestWork\n"
    "  spec:\n"
    "    workload: {manifests: [*web]}\n"
    "    deleteOption:\n"
    "      propagationPolicy: SelectivelyOrphan\n"
    "      selectivelyOrphans: {orphaningRules: [{group: apps, resource: deployments, name: x}]}\n"
    "    manifestConfigs:\n"
    "    - resourceIdentifier: {group: apps, resource: deployments, namespace: '*', name: w*}\n"
    "      updateStrategy:\n"
    "        type: ServerSideApply\n"
    "        serverSideApply:\n"
    "          force: true\n"
    "          ignoreFields:\n"
    "          - condition: OnSpokePresent\n"
    "            jsonPaths: ['.spec.template.spec.containers[*].image']\n"
    "            jsonPointers: [/spec/replicas]\n"
    "      conditionRules: [{type: WellKnownConditions, condition: Complete}]\n"
    "      feedbackRules:\n"
    "      - type: WellKnownStatus\n"
    "      - {type: JSONPaths, jsonPaths: [{name: c, version: v1, path: .status.conditions}]}\n"
    "---\n"
    "live: {apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, data: {a: "
    "b}}\n"
    "work:\n"
    "  apiVersion: work.open-cluster-management.io/v1\n"
    "  kind: ManifestWork\n"
    "  spec:\n"
    "    workload:\n"
    "      manifests:\n"
    "      - {apiVersion: v1, kind: Secret, metadata: {namespace: a, name: s}, stringData: {k: "
    "v}}\n"
    "    manifestConfigs:\n"
    "    - resourceIdentifier: {resource: secrets, namespace: '*', name: s}\n"
    "      feedbackRules:\n"
    "      - {type: JSONPaths, jsonPaths: [{name: d, path: .data}, {name: m, path: .metadata}]}\n";

static void add_seeds(json_t *seeds)
{
    struct cor_error err;
    json_auto_t *documents = cor_documents_new(scenes, strlen(scenes), "the seeds", &err);
    require(documents, "%s", err.message);
    cor_append_all(seeds, documents);
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 95};
