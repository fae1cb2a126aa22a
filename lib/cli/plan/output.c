/* The records that `plan -o json` prints, and from which its diff is made. */
#include "cli/plan/output.h"

#include <coracle/kinds.h>

static const char *const verbs[] = {
    [COR_VERB_CREATE] = "create",
    [COR_VERB_UPDATE] = "update",
    [COR_VERB_STATUS] = "status",
    [COR_VERB_DELETE] = "delete",
};

/* The start of a record: the controller, and the primary object that it was reconciling. */
static json_t *record_new(const struct cor_key_result *result)
{
    json_t *record = cor_object_new();
    cor_set_str(record, result->controller->name, "controller");
    cor_set_str(record, result->controller->primary->kind->name, "for", "kind");
    cor_set_str(record, result->key.ns, "for", "namespace");
    cor_set_str(record, result->key.name, "for", "name");
    return record;
}

/*
 * The part of `object` that a write with this `verb` is shown to change. The fields that the server
 * changes in every write are left out.
 */
static json_t *part_new(const json_t *object, enum cor_verb verb, cor_abridge_fn *abridge)
{
    json_t *part = cor_copy(object);
    if (!part)
        return NULL;
    if (abridge)
        abridge(part);

    cor_each_member (key, unused, verb == COR_VERB_STATUS ? part : NULL) {
        if (!cor_str_equal(key, "status"))
            cor_unset(part, key);
    }
    cor_unset(part, "metadata", "resourceVersion");
    cor_unset(part, "metadata", "generation");
    if (verb != COR_VERB_CREATE)
        cor_unset(part, "metadata", "managedFields");
    return part;
}

static void add_content(json_t *record, const struct cor_planned_write *write,
                        cor_abridge_fn *abridge)
{
    json_auto_t *before = part_new(write->before, write->verb, abridge);
    json_auto_t *after = part_new(write->after, write->verb, abridge);
    cor_mask_secrets(before, after);
    if (write->verb == COR_VERB_CREATE)
        cor_put(record, cor_take(&after), "object");
    else if (after)
        cor_put(record, cor_changes_new(before, after), "changes");
    else
        cor_edit_array(record, "changes"); /* it removed the last finalizer: the object is gone */
}

/*
 * A request to an outside service may carry a password. We cannot tell what went into it, so we
 * mask it if its controller can read Secrets or environment variables.
 */
static bool may_know_secrets(const struct cor_controller *controller)
{
    for (const struct cor_watch *const *watch = controller->watches; watch && *watch; watch++) {
        if (cor_kind_equal((*watch)->kind, &cor_kind_secret))
            return true;
    }
    return cor_kind_equal(controller->primary->kind, &cor_kind_secret) ||
           controller->dynamic_access || controller->environment;
}

static json_t *external_write_new(const struct cor_key_result *result,
                                  const struct cor_planned_write *write)
{
    bool is_masked = may_know_secrets(result->controller);
    const json_t *body = cor_get(write->request, "body");
    const char *query = cor_get_str(write->request, "query");
    cor_auto_free char *url = cor_format("%s%s", cor_get_str(write->request, "url"),
                                         is_masked && *query ? "?***" : query);
    json_t *record = record_new(result);
    cor_set_str(record, "send", "verb");
    cor_set(record, cor_get(write->request, "method"), "method");
    cor_set_str(record, url, "url");
    cor_set_str(record, write->why ?: "", "reason");
    cor_put(record, is_masked && body ? cor_str_new("***") : cor_copy(body), "body");
    return record;
}

json_t *cor_plan_output_write_new(const struct cor_key_result *result,
                                  const struct cor_planned_write *write, cor_abridge_fn *abridge)
{
    if (write->verb == COR_VERB_SEND)
        return external_write_new(result, write);

    const json_t *object = write->before ?: write->after;
    json_t *record = record_new(result);
    cor_set_str(record, verbs[write->verb], "verb");
    cor_set(record, cor_get(object, "apiVersion"), "apiVersion");
    cor_set_str(record, cor_kind_name(object), "kind");
    cor_set_str(record, cor_namespace(object), "namespace");
    cor_set_str(record, cor_name(object), "name");
    cor_set_bool(record, write->has_generated_name, "generatedName");
    cor_set_str(record, write->why ?: "", "reason");
    if (write->verb != COR_VERB_DELETE)
        add_content(record, write, abridge);
    return record;
}

static void add_messages(json_t *records, const struct cor_key_result *result,
                         const json_t *messages)
{
    cor_each (message, messages) {
        json_t *record = record_new(result);
        cor_set(record, message, "message");
        cor_push(records, record);
    }
}

static void add_counts(json_t *summary, const struct cor_vec *results)
{
    int64_t counts[COR_VERB_SEND + 1] = {0};
    cor_vec_each (const struct cor_key_result, result, results) {
        cor_vec_each (const struct cor_planned_write, write, &result->writes)
            counts[write->verb]++;
    }
    for (size_t verb = COR_VERB_CREATE; verb < COR_COUNT(verbs); verb++)
        cor_set_int(summary, counts[verb], "counts", verbs[verb]);
    if (counts[COR_VERB_SEND] > 0)
        cor_set_int(summary, counts[COR_VERB_SEND], "counts", "send");
}

static void add_idle(json_t *records, const struct cor_dry_run *dry_run,
                     const struct cor_controller *controller)
{
    const struct cor_kind *missing = cor_dry_run_missing_kind(dry_run, controller);
    if (!missing)
        return;
    json_t *record = cor_object_new();
    cor_set_str(record, controller->name, "controller");
    cor_set_str(record, missing->group, "group");
    cor_set_str(record, missing->name, "kind");
    cor_push(records, record);
}

json_t *cor_plan_output_summary_new(const struct cor_dry_run *dry_run,
                                    const struct cor_controller *const *controllers,
                                    const struct cor_vec *results)
{
    json_t *summary = cor_object_new();
    add_counts(summary, results);

    json_t *problems = cor_edit_array(summary, "problems");
    json_t *held = cor_edit_array(summary, "held");
    cor_vec_each (const struct cor_key_result, result, results) {
        add_messages(problems, result, result->failures);
        add_messages(held, result, result->holds);
    }
    for (json_t *idle = cor_edit_array(summary, "idle"); *controllers; controllers++)
        add_idle(idle, dry_run, *controllers);
    return summary;
}
