#include "agent/internal.h"
#include "agent/jsonpath.h"

enum {
    MOST_VALUES = 100, /* of one manifest */
    MOST_STRING_BYTES = 4096,
    MOST_RAW_BYTES = 1024, /* OCM's CRD refuses the whole status for a longer one */
};

#define CONDITION_PATH(type) ".status.conditions[?(@.type==\"" type "\")].status"

/* What a rule of the type WellKnownStatus stands for. */
static const struct {
    const struct cor_kind *kind;
    const char *name;
    const char *path;
} well_known[] = {
    {&kind_deployment, "ReadyReplicas", ".status.readyReplicas"},
    {&kind_deployment, "Replicas", ".status.replicas"},
    {&kind_deployment, "AvailableReplicas", ".status.availableReplicas"},
    {&kind_daemon_set, "NumberReady", ".status.numberReady"},
    {&kind_daemon_set, "DesiredNumberScheduled", ".status.desiredNumberScheduled"},
    {&kind_daemon_set, "NumberAvailable", ".status.numberAvailable"},
    {&cor_kind_job, "JobComplete", CONDITION_PATH("Complete")},
    {&cor_kind_job, "JobSucceeded", ".status.succeeded"},
    {&cor_kind_pod, "PodReady", CONDITION_PATH("Ready")},
    {&cor_kind_pod, "PodPhase", ".status.phase"},
};

struct feedback {
    const json_t *object;
    json_t *values;
    struct cor_buf *failures;
};

static void note_failure(const struct feedback *feedback, const char *name, const char *cause)
{
    if (feedback->failures->len > COR_ERROR_SIZE)
        return;
    cor_buf_separate(feedback->failures, "; ");
    cor_buf_printf(feedback->failures, "'%.100s': %s", name, cause);
}

static json_t *typed_new(const char *type, const char *member, const json_t *value)
{
    json_t *typed = cor_object_new();
    cor_set_str(typed, type, "type");
    cor_set(typed, value, member);
    return typed;
}

static json_t *field_value_new(const json_t *value, struct cor_error *err)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, value);
    size_t most = cor_as_str(value) ? MOST_STRING_BYTES : MOST_RAW_BYTES;
    if (text.len > most) {
        cor_fail(err, COR_E_INVALID, "the value is longer than %zu bytes", most);
        return NULL;
    }

    json_auto_t *raw = cor_str_new(text.data);
    switch (cor_type_of(value)) {
    case COR_INT:
        return typed_new("Integer", "integer", value);
    case COR_STRING:
        return typed_new("String", "string", value);
    case COR_BOOL:
        return typed_new("Boolean", "boolean", value);
    default:
        return typed_new("JsonRaw", "jsonRaw", raw);
    }
}

/* A path that leads to several values gives the first. OCM's CRD takes each name only once. */
static bool read_value(const struct feedback *feedback, const char *name, const char *path,
                       struct cor_error *err)
{
    json_auto_t *found = jsonpath_find_new(feedback->object, path, err);
    const json_t *value = cor_get(cor_at(found, 0));
    if (!value || cor_find(feedback->values, "name", name))
        return found != NULL;
    if (cor_len(feedback->values) == MOST_VALUES)
        return cor_fail(err, COR_E_INVALID, "there are more than %d values", MOST_VALUES);

    json_t *field_value = field_value_new(value, err);
    if (!field_value)
        return false;
    json_t *entry = cor_object_new();
    cor_set_str(entry, name, "name");
    cor_put(entry, field_value, "fieldValue");
    cor_push(feedback->values, entry);
    return true;
}

static void add_value(const struct feedback *feedback, const char *name, const char *path)
{
    struct cor_error err;
    if (!read_value(feedback, name, path, &err))
        note_failure(feedback, name, err.message);
}

static void add_well_known(const struct feedback *feedback)
{
    bool is_known = false;
    for (size_t i = 0; i < COR_COUNT(well_known); i++) {
        if (cor_is_kind(feedback->object, well_known[i].kind)) {
            add_value(feedback, well_known[i].name, well_known[i].path);
            is_known = true;
        }
    }
    if (!is_known)
        note_failure(feedback, "WellKnownStatus", "this kind has none");
}

static void add_paths(const struct feedback *feedback, const json_t *paths, const char *version)
{
    cor_each (entry, paths) {
        const char *name = cor_get_str_or(entry, "", "name");
        if (!cor_str_equal(meta_get_nonempty(entry, "version") ?: version, version))
            note_failure(feedback, name, "it is for another version of the kind");
        else
            add_value(feedback, name, cor_get_str_or(entry, "", "path"));
    }
}

/* More people may read a work's status than a Secret. kubectl repeats the data in an annotation. */
static json_t *without_data_new(const json_t *secret)
{
    json_t *rest = cor_copy(secret);
    cor_unset(rest, "data");
    cor_set_annotation(rest, COR_LAST_APPLIED_ANNOTATION, NULL);
    return rest;
}

json_t *agent_feedback_new(const struct agent_manifest *manifest, const json_t *live,
                           struct cor_buf *failures)
{
    json_auto_t *harmless = cor_is_kind(live, &cor_kind_secret) ? without_data_new(live) : NULL;
    struct feedback feedback = {harmless ?: live, cor_array_new(), failures};
    cor_each (rule, manifest->feedback_rules) {
        const char *type = cor_get_str_or(rule, "", "type");
        if (cor_str_equal(type, "WellKnownStatus"))
            add_well_known(&feedback);
        else if (cor_str_equal(type, "JSONPaths"))
            add_paths(&feedback, cor_get(rule, "jsonPaths"), manifest->kind->versions[0]);
        else
            note_failure(&feedback, type, "Coracle's agent does not implement this type of rule");
    }
    return feedback.values;
}
