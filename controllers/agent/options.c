#include "agent/internal.h"

#include <fnmatch.h>
#include <string.h>

enum {
    MOST_ENTRIES = 1000,         /* in each list of a work */
    MOST_SPEC_BYTES = 800 << 10, /* which leaves room for the results in a Secret's 1 MiB */
};

static const char *const strategy_types[] = {
    [AGENT_UPDATE] = "Update",
    [AGENT_SERVER_SIDE_APPLY] = "ServerSideApply",
    [AGENT_CREATE_ONLY] = "CreateOnly",
    [AGENT_READ_ONLY] = "ReadOnly",
};

bool agent_check_size(const json_t *work, struct cor_error *err)
{
    if (hyb_payload_count(work) > MOST_ENTRIES ||
        cor_len(cor_get(work, "spec", "manifestConfigs")) > MOST_ENTRIES ||
        cor_len(hyb_orphaning_rules(work)) > MOST_ENTRIES)
        return cor_fail(err, COR_E_INVALID,
                        "the work has more than %d manifests, configs or orphaning rules",
                        MOST_ENTRIES);

    return encoded_size(cor_get(work, "spec")) <= MOST_SPEC_BYTES ||
           cor_fail(err, COR_E_INVALID, "the work's spec is larger than %d KiB",
                    MOST_SPEC_BYTES >> 10);
}

static bool fail_unsupported(struct cor_error *err, const char *what)
{
    return cor_fail(err, COR_E_INVALID, "Coracle's agent does not implement %s", what);
}

/* The hub's CRD may keep any member, so a misspelled or newer option has to be found here. */
static bool check_members(const json_t *mapping, const char *where, const char *const *known,
                          struct cor_error *err)
{
    if (mapping && !cor_as_object(mapping))
        return cor_fail(err, COR_E_INVALID, "'%s' must be a mapping", where);
    cor_each_member (key, value, mapping) {
        if (!cor_is_among(key, known) && cor_get(value))
            return cor_fail(err, COR_E_INVALID, "Coracle's agent does not implement '%s.%s'", where,
                            key);
    }
    return true;
}

static bool check_list(const json_t *list, const char *where, struct cor_error *err)
{
    return !list || cor_as_array(list) ||
           cor_fail(err, COR_E_INVALID, "'%s' must be a list", where);
}

static bool check_choice(const json_t *value, const char *where, const char *const *choices,
                         struct cor_error *err)
{
    const char *text = cor_as_str(value) ?: "";
    return !value || cor_is_among(text, choices) ||
           cor_fail(err, COR_E_INVALID, "Coracle's agent does not implement '%s: %s'", where, text);
}

static bool check_deletion(const json_t *work, struct cor_error *err)
{
    const json_t *option = cor_get(work, "spec", "deleteOption");
    return check_members(
               option, "spec.deleteOption",
               COR_STRINGS("propagationPolicy", "selectivelyOrphans", "ttlSecondsAfterFinished"),
               err) &&
           check_choice(cor_get(option, "propagationPolicy"), "propagationPolicy",
                        COR_STRINGS("Foreground", "Orphan", "SelectivelyOrphan"), err) &&
           check_members(cor_get(option, "selectivelyOrphans"), "selectivelyOrphans",
                         COR_STRINGS("orphaningRules"), err) &&
           check_list(hyb_orphaning_rules(work), "orphaningRules", err);
}

bool agent_check_options(const json_t *work, struct cor_error *err)
{
    const json_t *spec = cor_get(work, "spec");
    return check_members(spec, "spec", COR_STRINGS("workload", "deleteOption", "manifestConfigs"),
                         err) &&
           check_members(cor_get(spec, "workload"), "spec.workload", COR_STRINGS("manifests"),
                         err) &&
           check_list(cor_get(spec, "workload", "manifests"), "spec.workload.manifests", err) &&
           check_list(cor_get(spec, "manifestConfigs"), "spec.manifestConfigs", err) &&
           check_deletion(work, err);
}

/* Which objects an option is for. */

/* A "*" in `pattern` stands for any text, and every other character for itself. */
static bool matches(const char *pattern, const char *text)
{
    cor_auto_buf escaped = {0};
    for (const char *at = pattern; *at; at++) {
        if (strchr("?[\\", *at))
            cor_buf_add_char(&escaped, '\\');
        cor_buf_add_char(&escaped, *at);
    }
    return fnmatch(cor_buf_str(&escaped), text, 0) == 0;
}

static bool is_for(const json_t *config, const struct agent_manifest *manifest)
{
    const json_t *pattern = cor_get(config, "resourceIdentifier");
    return cor_is(pattern, manifest->kind->plural, "resource") &&
           cor_str_equal(cor_get_str_or(pattern, "", "group"), manifest->kind->group) &&
           matches(cor_get_str_or(pattern, "", "name"), manifest->key.name) &&
           matches(cor_get_str_or(pattern, "", "namespace"), manifest->key.ns);
}

/* The options of one manifest. */

static bool check_ignored_fields(const json_t *fields, struct cor_error *err)
{
    cor_each (field, fields) {
        if (cor_len(cor_get(field, "jqPathExpressions")) > 0)
            return fail_unsupported(err, "jq, in 'ignoreFields.jqPathExpressions'");
        if (!check_members(
                field, "ignoreFields",
                COR_STRINGS("condition", "jsonPaths", "jsonPointers", "jqPathExpressions"), err) ||
            !check_choice(cor_get(field, "condition"), "ignoreFields.condition",
                          COR_STRINGS("OnSpokePresent", "OnSpokeChange"), err))
            return false;
    }
    return check_list(fields, "ignoreFields", err);
}

static bool read_strategy(const json_t *strategy, struct agent_manifest *manifest,
                          struct cor_error *err)
{
    for (size_t i = 0; i < COR_COUNT(strategy_types); i++) {
        if (cor_is(strategy, strategy_types[i], "type"))
            manifest->strategy = (enum agent_strategy)i;
    }
    const json_t *options = cor_get(strategy, "serverSideApply");
    manifest->apply_options = manifest->strategy == AGENT_SERVER_SIDE_APPLY ? options : NULL;

    /* By this prefix we know our own objects: see agent_has_written(). */
    const char *manager = meta_get_nonempty(options, "fieldManager") ?: AGENT_FIELD_MANAGER;
    if (!agent_is_own_manager(manager))
        return cor_fail(err, COR_E_INVALID,
                        "'fieldManager' must start with '" AGENT_FIELD_MANAGER "'");
    return check_members(strategy, "updateStrategy", COR_STRINGS("type", "serverSideApply"), err) &&
           check_choice(cor_get(strategy, "type"), "updateStrategy.type",
                        COR_STRINGS(strategy_types[manifest->strategy]), err) &&
           check_members(options, "serverSideApply",
                         COR_STRINGS("force", "fieldManager", "ignoreFields"), err) &&
           check_ignored_fields(cor_get(options, "ignoreFields"), err);
}

static bool check_condition_rules(const json_t *rules, struct cor_error *err)
{
    cor_each (rule, rules) {
        if (cor_is(rule, "CEL", "type") || meta_get_nonempty(rule, "messageExpression"))
            return fail_unsupported(err, "CEL, in 'conditionRules'");
        if (!check_choice(cor_get(rule, "type"), "conditionRules.type",
                          COR_STRINGS("WellKnownConditions"), err) ||
            !check_choice(cor_get(rule, "condition"), "conditionRules.condition",
                          COR_STRINGS("Complete"), err) ||
            !check_members(
                rule, "conditionRules",
                COR_STRINGS("type", "condition", "message", "messageExpression", "celExpressions"),
                err))
            return false;
    }
    return true;
}

static const json_t *nonempty(const json_t *list)
{
    return cor_len(cor_as_array(list)) > 0 ? list : NULL;
}

/* Each option comes from the first config that is for the manifest and has it. */
bool agent_read_options(const json_t *work, struct agent_manifest *manifest, struct cor_error *err)
{
    json_auto_t *identifier =
        hyb_identifier_new(manifest->kind->group, manifest->kind->plural, manifest->key);
    manifest->is_orphaned = hyb_is_orphaned(work, identifier);

    const json_t *strategy = NULL;
    cor_each (config, cor_get(work, "spec", "manifestConfigs")) {
        if (!is_for(config, manifest))
            continue;
        if (!check_members(config, "manifestConfigs",
                           COR_STRINGS("resourceIdentifier", "updateStrategy", "feedbackRules",
                                       "feedbackScrapeType", "conditionRules"),
                           err))
            return false;
        strategy = strategy ?: cor_get(config, "updateStrategy");
        manifest->feedback_rules =
            manifest->feedback_rules ?: nonempty(cor_get(config, "feedbackRules"));
        manifest->condition_rules =
            manifest->condition_rules ?: nonempty(cor_get(config, "conditionRules"));
    }
    return read_strategy(strategy, manifest, err) &&
           check_condition_rules(manifest->condition_rules, err);
}
