#include "deployable/internal.h"

#include <coracle/timestamp.h>

#include <inttypes.h>
#include <string.h>

#define HASH_NAME "templateHash"
#define HASH_PATH ".metadata.annotations.coracle\\.dev/template-hash"
#define CREATED "created"
#define APPLIED "applied"
#define OWNER "owner"

enum {
    FIRST_APPLY_S = 60 /* well above the skew of clocks, and below the agent's resync period */
};

/* The member `key` of the object's `parent`, or else of its condition of the type `condition`. */
struct field {
    const char *parent;
    const char *key;
    const char *condition;
};

#define STATUS(key)                                                                                \
    {                                                                                              \
        "status", key, NULL                                                                        \
    }
#define CONDITION(type, key)                                                                       \
    {                                                                                              \
        NULL, key, type                                                                            \
    }
#define VERDICT(type) CONDITION(type, "status"), CONDITION(type, "message")
#define GENERATIONS {"metadata", "generation", NULL}, STATUS("observedGeneration")
#define REPLICAS                                                                                   \
    {"spec", "replicas", NULL}, STATUS("replicas"), STATUS("updatedReplicas"),                     \
        STATUS("availableReplicas")

static const struct field *fields_of(const json_t *object)
{
    static const struct field none[] = {{0}};
    static const struct field deployment[] = {
        GENERATIONS, REPLICAS, VERDICT("Progressing"), VERDICT("ReplicaFailure"), {0}};
    static const struct field stateful_set[] = {GENERATIONS, REPLICAS, {0}};
    static const struct field daemon_set[] = {GENERATIONS,
                                              STATUS("desiredNumberScheduled"),
                                              STATUS("currentNumberScheduled"),
                                              STATUS("updatedNumberScheduled"),
                                              STATUS("numberAvailable"),
                                              {0}};
    static const struct field job[] = {STATUS("ready"),
                                       CONDITION("Complete", "status"),
                                       CONDITION("Suspended", "status"),
                                       VERDICT("Failed"),
                                       {0}};
    static const struct field claim[] = {STATUS("phase"), {0}};
    static const struct field other[] = {
        GENERATIONS,        VERDICT("Ready"),       CONDITION("Ready", "reason"),
        VERDICT("Stalled"), VERDICT("Reconciling"), {0}};

    if (cor_is_kind(object, &kind_deployment))
        return deployment;
    if (cor_is_kind(object, &kind_stateful_set))
        return stateful_set;
    if (cor_is_kind(object, &kind_daemon_set))
        return daemon_set;
    if (cor_is_kind(object, &cor_kind_job))
        return job;
    if (cor_is_kind(object, &cor_kind_persistent_volume_claim))
        return claim;
    return health_needs_status(object) && !cor_is_kind(object, &cor_kind_service) ? other : none;
}

/* A load balancer has one or the other. */
static const char *const address_keys[] = {"ip", "hostname"};

static bool has_address(const json_t *object)
{
    return cor_is_kind(object, &cor_kind_service) && health_needs_status(object);
}

static char *name_new(const struct field *field)
{
    return cor_format("%s.%s", field->parent ?: field->condition, field->key);
}

static void add_path(json_t *rule, const char *name, const char *path)
{
    json_t *entry = cor_object_new();
    cor_set_str(entry, name, "name");
    cor_set_str(entry, path, "path");
    cor_push(rule, entry, "jsonPaths");
}

static json_t *rule_new(const json_t *payload)
{
    json_t *rule = cor_object_new();
    cor_set_str(rule, "JSONPaths", "type");
    add_path(rule, HASH_NAME, HASH_PATH);
    for (const struct field *field = fields_of(payload); field->key; field++) {
        cor_auto_free char *name = name_new(field);
        cor_auto_free char *path = field->parent
                                       ? cor_format(".%s", name)
                                       : cor_format(".status.conditions[?(@.type==\"%s\")].%s",
                                                    field->condition, field->key);
        add_path(rule, name, path);
    }
    add_path(rule, CREATED, ".metadata.creationTimestamp");
    add_path(rule, APPLIED, ".metadata.managedFields[?(@.manager==\"work-agent\")].time");
    add_path(rule, OWNER, ".metadata.ownerReferences[?(@.kind==\"AppliedManifestWork\")].name");
    for (size_t i = 0; has_address(payload) && i < COR_COUNT(address_keys); i++) {
        cor_auto_free char *path =
            cor_format(".status.loadBalancer.ingress[*].%s", address_keys[i]);
        add_path(rule, address_keys[i], path);
    }
    return rule;
}

/* Rules that others have added stay. */
void dpl_feedback_request(json_t *config, const json_t *payload)
{
    json_auto_t *wanted = rule_new(payload);
    cor_each_edit (rule, cor_edit(config, "feedbackRules")) {
        if (cor_find(cor_get(rule, "jsonPaths"), "name", HASH_NAME)) {
            cor_set_all(rule, wanted);
            return;
        }
    }
    cor_append(config, wanted, "feedbackRules");
}

static const json_t *values_of(const json_t *work)
{
    return cor_get(dpl_manifest_status(work, hyb_payload_at(work, 0)), "statusFeedback", "values");
}

/* A path that matches several values gives `jsonRaw`, if the agent has that feature on. */
static const json_t *value_of(const json_t *values, const char *name)
{
    const json_t *value = cor_get(cor_find(values, "name", name), "fieldValue");
    return cor_get(value, "integer") ?: cor_get(value, "string") ?: cor_get(value, "jsonRaw");
}

static json_t *condition_edit(json_t *object, const char *type)
{
    cor_each_edit (condition, cor_edit(object, "status", "conditions")) {
        if (cor_is(condition, type, "type"))
            return condition;
    }
    json_t *condition = cor_object_new();
    cor_set_str(condition, type, "type");
    cor_push(object, condition, "status", "conditions");
    return condition;
}

json_t *dpl_feedback_object_new(const json_t *work)
{
    const json_t *payload = hyb_payload_at(work, 0);
    const json_t *values = values_of(work);
    if (cor_len(values) == 0 || !cor_as_object(payload))
        return NULL;

    json_t *object = cor_copy(payload);
    cor_unset(object, "status");
    cor_set_annotation(object, HYB_TEMPLATE_HASH, cor_as_str(value_of(values, HASH_NAME)));
    for (const struct field *field = fields_of(payload); field->key; field++) {
        cor_auto_free char *name = name_new(field);
        const json_t *value = value_of(values, name);
        if (value && field->parent)
            cor_set(object, value, field->parent, field->key);
        else if (value)
            cor_set(condition_edit(object, field->condition), value, field->key);
    }
    for (size_t i = 0; has_address(payload) && i < COR_COUNT(address_keys); i++) {
        const json_t *address = value_of(values, address_keys[i]);
        if (address)
            cor_append(object, address, "status", "loadBalancer", "ingress");
    }
    return object;
}

/* Whose object it is. */

bool dpl_feedback_shows_our_apply(const json_t *work)
{
    return value_of(values_of(work), HASH_NAME) && value_of(values_of(work), APPLIED);
}

/* The agent names an object's owners after their works, and reports the first. */
bool dpl_feedback_shows_work_as_owner(const json_t *work)
{
    const char *owner = cor_as_str(value_of(values_of(work), OWNER));
    return owner && strstr(owner, cor_name(work));
}

/*
 * Whether `applied`, the time in the object's managed fields, is when this work first applied it.
 * That time moves on whenever the payload is edited or the agent repairs the object. And a work
 * that was restored from a backup finds its own object with a time from long ago. In each case the
 * object would look older than the apply, although we created it.
 */
static bool is_first_apply(const json_t *work, int64_t applied)
{
    const json_t *condition = dpl_manifest_condition(work, hyb_payload_at(work, 0), "Applied");
    int64_t succeeded = time_or(cor_get_str(condition, "lastTransitionTime"), applied);
    return cor_generation(work) == 1 && imaxabs(applied - succeeded) <= FIRST_APPLY_S;
}

/* Only the message of a manifest's condition "Applied" tells the two agents apart. */
static bool is_from_ocm(const json_t *condition)
{
    const char *message = cor_get_str_or(condition, "", "message");
    return cor_is(condition, "False", "status") ? strstr(message, OCM_FAILURE_MESSAGE) == message
                                                : !cor_str_equal(message, AGENT_APPLIED_MESSAGE);
}

/*
 * OCM's agent merges into an object that the cluster already had, and the object is then older than
 * the first apply. Both times are by the cluster's own server. Coracle's agent never merges, so it
 * is ruled out first: it repairs drift so soon that the times would look as if it had.
 */
bool dpl_feedback_predates_work(const json_t *work)
{
    if (!is_from_ocm(dpl_manifest_condition(work, hyb_payload_at(work, 0), "Applied")))
        return false;

    int64_t created;
    int64_t applied;
    bool is_of_other_work =
        value_of(values_of(work), OWNER) && !dpl_feedback_shows_work_as_owner(work);
    return cor_timestamp_parse(cor_as_str(value_of(values_of(work), CREATED)), &created) &&
           cor_timestamp_parse(cor_as_str(value_of(values_of(work), APPLIED)), &applied) &&
           created < applied && is_first_apply(work, applied) && !is_of_other_work;
}
