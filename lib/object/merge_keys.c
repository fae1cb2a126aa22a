#include "object/merge_keys.h"

#include <stdlib.h>
#include <string.h>

/* The patch strategies and merge keys that the OpenAPI schema of Kubernetes 1.37 declares. */

#define FIELDS(...) ((const struct cor_merge_field[]){__VA_ARGS__, {0}})

static const struct cor_merge_field metadata[] = {
    {"finalizers", .key = ""},
    {"ownerReferences", .key = "uid"},
    {0},
};

static const struct cor_merge_field status[] = {
    {"conditions", .key = "type"},
    {0},
};

static const struct cor_merge_field container[] = {
    {"env", .key = "name"},
    {"ports", .key = "containerPort"},
    {"volumeDevices", .key = "devicePath"},
    {"volumeMounts", .key = "mountPath"},
    {0},
};

static const struct cor_merge_field volume[] = {
    {"ephemeral",
     .fields = FIELDS({"volumeClaimTemplate", .fields = FIELDS({"metadata", .fields = metadata})})},
    {0},
};

/*
 * Hashes of patched pod templates are stored in clusters, so a key added here could restart pods.
 * That is why `evictionResponders` is replaced whole, although Kubernetes merges it by name.
 */
static const struct cor_merge_field pod_spec[] = {
    {"containers", .key = "name", .fields = container},
    {"ephemeralContainers", .key = "name", .fields = container},
    {"hostAliases", .key = "ip"},
    {"imagePullSecrets", .key = "name"},
    {"initContainers", .key = "name", .fields = container},
    {"resourceClaims", .key = "name"},
    {"schedulingGates", .key = "name"},
    {"topologySpreadConstraints", .key = "topologyKey"},
    {"volumes", .key = "name", .fields = volume},
    {0},
};

static const struct cor_merge_field pod_status[] = {
    {"conditions", .key = "type"},
    {"hostIPs", .key = "ip"},
    {"nodeAllocatableResourceClaimStatuses", .key = "resourceClaimName",
     .fields = FIELDS({"mapping", .key = "name"}, {"overhead", .key = "name"})},
    {"podIPs", .key = "ip"},
    {"resourceClaimStatuses", .key = "name"},
    {0},
};

static const struct cor_merge_field pod[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = pod_spec},
    {"status", .fields = pod_status},
    {0},
};

static const struct cor_merge_field workload[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"template", .fields = pod})},
    {"status", .fields = status},
    {0},
};

static const struct cor_merge_field job[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"scheduling", .fields = FIELDS({"resourceClaims", .key = "name"})},
                              {"template", .fields = pod})},
    {"status", .fields = status},
    {0},
};

static const struct cor_merge_field cron_job[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"jobTemplate", .fields = job})},
    {0},
};

static const struct cor_merge_field disruption_budget[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"selector", .is_atomic = true})},
    {"status", .fields = status},
    {0},
};

static const struct cor_merge_field node[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"podCIDRs", .key = ""})},
    {"status", .fields = FIELDS({"addresses", .key = "type"}, {"conditions", .key = "type"})},
    {0},
};

static const struct cor_merge_field pod_template[] = {
    {"metadata", .fields = metadata},
    {"template", .fields = pod},
    {0},
};

static const struct cor_merge_field service[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"ports", .key = "port"})},
    {"status", .fields = status},
    {0},
};

static const struct cor_merge_field service_account[] = {
    {"metadata", .fields = metadata},
    {"secrets", .key = "name"},
    {0},
};

static const struct cor_merge_field with_conditions[] = {
    {"metadata", .fields = metadata},
    {"status", .fields = status},
    {0},
};

static const struct cor_merge_field mutating_admission_policy[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"matchConditions", .key = "name"})},
    {0},
};

static const struct cor_merge_field validating_admission_policy[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"matchConditions", .key = "name"}, {"variables", .key = "name"})},
    {0},
};

static const struct cor_merge_field webhook_configuration[] = {
    {"metadata", .fields = metadata},
    {"webhooks", .key = "name", .fields = FIELDS({"matchConditions", .key = "name"})},
    {0},
};

static const struct cor_merge_field component_status[] = {
    {"metadata", .fields = metadata},
    {"conditions", .key = "type"},
    {0},
};

static const struct cor_merge_field csi_node[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"drivers", .key = "name"})},
    {"status", .fields = FIELDS({"storageHealth", .key = "name"})},
    {0},
};

static const struct cor_merge_field eviction[] = {
    {"metadata", .fields = metadata},
    {"status",
     .fields = FIELDS({"conditions", .key = "type"}, {"requesters", .key = "name"},
                      {"responders", .key = "name"}, {"targetResponders", .key = "name"})},
    {0},
};

static const struct cor_merge_field persistent_volume_claim[] = {
    {"metadata", .fields = metadata},
    {"status",
     .fields = FIELDS({"conditions", .key = "type"},
                      {"healthStatus", .fields = FIELDS({"healthConditions", .key = "status"})})},
    {0},
};

static const struct cor_merge_field pod_group[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"resourceClaims", .key = "name"})},
    {"status",
     .fields = FIELDS({"conditions", .key = "type"}, {"resourceClaimStatuses", .key = "name"})},
    {0},
};

static const struct cor_merge_field resource_claim[] = {
    {"metadata", .fields = metadata},
    {"status", .fields = FIELDS({"reservedFor", .key = "uid"})},
    {0},
};

static const struct cor_merge_field resource_claim_template[] = {
    {"metadata", .fields = metadata},
    {"spec", .fields = FIELDS({"metadata", .fields = metadata})},
    {0},
};

static const struct cor_merge_field kinds[] = {
    {"APIService", .fields = with_conditions},
    {"CSINode", .fields = csi_node},
    {"ComponentStatus", .fields = component_status},
    {"CompositePodGroup", .fields = with_conditions},
    {"CronJob", .fields = cron_job},
    {"DaemonSet", .fields = workload},
    {"Deployment", .fields = workload},
    {"DeviceTaintRule", .fields = with_conditions},
    {"Eviction", .fields = eviction},
    {"EvictionRequest", .fields = with_conditions},
    {"FlowSchema", .fields = with_conditions},
    {"HorizontalPodAutoscaler", .fields = with_conditions},
    {"Job", .fields = job},
    {"MutatingAdmissionPolicy", .fields = mutating_admission_policy},
    {"MutatingWebhookConfiguration", .fields = webhook_configuration},
    {"Namespace", .fields = with_conditions},
    {"Node", .fields = node},
    {"PersistentVolumeClaim", .fields = persistent_volume_claim},
    {"Pod", .fields = pod},
    {"PodCertificateRequest", .fields = with_conditions},
    {"PodDisruptionBudget", .fields = disruption_budget},
    {"PodGroup", .fields = pod_group},
    {"PodTemplate", .fields = pod_template},
    {"PriorityLevelConfiguration", .fields = with_conditions},
    {"ReplicaSet", .fields = workload},
    {"ReplicationController", .fields = workload},
    {"ResourceClaim", .fields = resource_claim},
    {"ResourceClaimTemplate", .fields = resource_claim_template},
    {"ResourcePoolStatusRequest", .fields = with_conditions},
    {"Service", .fields = service},
    {"ServiceAccount", .fields = service_account},
    {"ServiceCIDR", .fields = with_conditions},
    {"StatefulSet", .fields = workload},
    {"StorageVersionMigration", .fields = with_conditions},
    {"ValidatingAdmissionPolicy", .fields = validating_admission_policy},
    {"ValidatingWebhookConfiguration", .fields = webhook_configuration},
    {0},
};

static const struct cor_merge_field other_kind = {
    .fields = FIELDS({"metadata", .fields = metadata}),
};

static const struct cor_merge_field other_field;

static const struct cor_merge_field *find(const struct cor_merge_field *fields, const char *name)
{
    for (; fields && fields->name; fields++) {
        if (strcmp(fields->name, name) == 0)
            return fields;
    }
    return NULL;
}

const struct cor_merge_field *cor_merge_root(const char *kind)
{
    return find(kinds, kind) ?: &other_kind;
}

const struct cor_merge_field *cor_merge_child(const struct cor_merge_field *parent,
                                              const char *name)
{
    return find(parent->fields, name) ?: &other_field;
}

const json_t *cor_keyed_name(const json_t *item, const char *key)
{
    return *key ? cor_get(item, key) : cor_get(item);
}

static char *name_text_new(const json_t *item, const char *key)
{
    struct cor_buf text = {0};
    cor_json_write(&text, cor_keyed_name(item, key));
    return cor_buf_take(&text);
}

struct cor_keyed_index cor_keyed_index_of(const json_t *list, const char *key)
{
    struct cor_keyed_index index = {key, cor_object_new()};
    cor_each (item, list)
        cor_keyed_index_add(&index, item, cor_index_of(item));
    return index;
}

void cor_keyed_index_release(struct cor_keyed_index *index)
{
    json_decref(cor_take(&index->positions));
}

void cor_keyed_index_add(struct cor_keyed_index *index, const json_t *item, size_t position)
{
    cor_auto_free char *name = name_text_new(item, index->key);
    if (!cor_has(index->positions, name))
        cor_set_int(index->positions, (int64_t)position, name);
}

int64_t cor_keyed_index_find(const struct cor_keyed_index *index, const json_t *item)
{
    cor_auto_free char *name = name_text_new(item, index->key);
    return cor_get_int(index->positions, -1, name);
}

void cor_keyed_remove(json_t *list, const json_t *unwanted, const char *key)
{
    cor_auto_keyed_index index = cor_keyed_index_of(unwanted, key);
    json_auto_t *kept = cor_array_new();
    cor_each (item, list) {
        if (cor_keyed_index_find(&index, item) < 0)
            cor_list_add(kept, item);
    }
    json_array_clear(list);
    json_array_extend(list, kept);
}

struct entry {
    json_t *item;
    size_t position;
    int64_t in_order; /* -1 where it is missing */
    int64_t in_before;
};

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* First the entries that the order leaves out, as they stood before; then those that it names. */
static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first;
    const struct entry *b = second;
    return compare_numbers(a->in_order, b->in_order)
               ?: compare_numbers(a->in_before, b->in_before)
                      ?: compare_numbers((int64_t)a->position, (int64_t)b->position);
}

static struct entry *sorted_entries_new(json_t *list, const json_t *order, const json_t *before,
                                        const char *key)
{
    cor_auto_keyed_index order_index = cor_keyed_index_of(order, key);
    cor_auto_keyed_index before_index = cor_keyed_index_of(before, key);
    struct entry *entries = cor_resize(NULL, cor_len(list), sizeof *entries);
    cor_each_edit (item, list) {
        entries[cor_index_of(item)] = (struct entry){
            .item = json_incref(item),
            .position = cor_index_of(item),
            .in_order = cor_keyed_index_find(&order_index, item),
            .in_before = cor_keyed_index_find(&before_index, item),
        };
    }
    qsort(entries, cor_len(list), sizeof *entries, compare_entries);
    return entries;
}

static bool stood_before(const struct entry *a, const struct entry *b)
{
    return a->in_before >= 0 && a->in_before < b->in_before;
}

void cor_keyed_arrange(json_t *list, const json_t *order, const json_t *before, const char *key)
{
    cor_auto_free struct entry *entries = sorted_entries_new(list, order, before, key);
    const struct entry *end = entries + cor_len(list);
    const struct entry *first_named = entries;
    while (first_named < end && first_named->in_order < 0)
        first_named++;

    json_array_clear(list);
    const struct entry *other = entries;
    for (const struct entry *named = first_named; named < end; named++) {
        while (other < first_named && stood_before(other, named))
            cor_push(list, other++->item);
        cor_push(list, named->item);
    }
    while (other < first_named)
        cor_push(list, other++->item);
}
