#include "stand_in.h"

#include "agent/jsonpath.h"
#include "cli/render.h"
#include "fake/statuses.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/hybrid.h"

static json_t *images_new(const json_t *object)
{
    json_t *images = cor_array_new();
    for (const char *const *list = COR_STRINGS("initContainers", "containers"); *list; list++) {
        cor_each (container, cor_get(object, "spec", "template", "spec", *list))
            cor_push(images, cor_str_new(cor_get_str_or(container, "", "image")));
    }
    return images;
}

/* Why the object's pods fail, owned; or NULL. */
static char *failure_new(const json_t *object, const char *const *failing_images)
{
    json_auto_t *images = images_new(object);
    for (; *failing_images; failing_images++) {
        if (meta_contains(images, *failing_images))
            return cor_format("image \"%s\" is assumed to fail", *failing_images);
    }
    return NULL;
}

/* Wrappers, as an agent would report on them. `live` is the payload with its status. */

static void add_feedback(json_t *manifest, const json_t *rule, const json_t *live)
{
    cor_each (path, cor_get(rule, "jsonPaths")) {
        struct cor_error ignored;
        json_auto_t *found = jsonpath_find_new(live, cor_get_str_or(path, "", "path"), &ignored);
        const json_t *value = cor_at(found, 0);
        if (!value)
            continue;
        json_t *entry = cor_object_new();
        cor_set(entry, cor_get(path, "name"), "name");
        cor_set_str(entry, cor_as_str(value) ? "String" : "Integer", "fieldValue", "type");
        cor_set(entry, value, "fieldValue", cor_as_str(value) ? "string" : "integer");
        cor_push(manifest, entry, "statusFeedback", "values");
    }
}

static json_t *work_status_new(const json_t *work, const json_t *live)
{
    json_t *manifest = cor_object_new();
    cor_set_str(manifest, cor_kind_name(live), "resourceMeta", "kind");
    cor_set_str(manifest, cor_name(live), "resourceMeta", "name");
    cor_each (config, cor_get(work, "spec", "manifestConfigs")) {
        cor_each (rule, cor_get(config, "feedbackRules"))
            add_feedback(manifest, rule, live);
    }

    json_t *status = cor_object_new();
    for (const char *const *type = COR_STRINGS("Applied", "Available"); *type; type++) {
        json_t *condition = cor_fake_condition_new(*type, "True", NULL);
        cor_append(manifest, condition, "conditions");
        cor_set_int(condition, cor_generation(work), "observedGeneration");
        cor_push(status, condition, "conditions");
    }
    cor_push(status, manifest, "resourceStatus", "manifests");
    return status;
}

static json_t *wrapper_status_new(const json_t *wrapper, const char *failure)
{
    json_auto_t *live = cor_copy(cor_as_object(hyb_payload_at(wrapper, 0)));
    if (!live)
        return NULL;
    cor_set_int(live, cor_generation(wrapper), "metadata", "generation");
    cor_put(live, cor_fake_status_new(live, failure), "status");
    if (cor_is_kind(wrapper, &kind_manifest_work))
        return work_status_new(wrapper, live);

    json_t *status = cor_object_new();
    cor_set_str(status, HYB_DEPLOYED, "phase");
    cor_set(status, cor_get(live, "status"), "resourceStatus");
    return status;
}

/* All of them. */

static void note_outcome(struct cor_sandbox *sandbox, const json_t *object, const json_t *workload,
                         const char *failure)
{
    json_auto_t *images = images_new(workload);
    cor_auto_buf text = {0};
    cor_each (image, images) {
        cor_buf_separate(&text, ", ");
        cor_buf_add_str(&text, cor_as_str(image));
    }
    if (text.len > 0)
        cor_render_note(sandbox, object, failure ? "Failed" : "Healthy", text.data);
}

void stand_in_report(struct cor_sandbox *sandbox, const char *const *failing_images)
{
    json_auto_t *objects = cor_fake_server_objects_new(cor_sandbox_server(sandbox));
    cor_each (object, objects) {
        bool is_wrapper = hyb_wrapper_kind_of(object) != NULL;
        const json_t *workload = is_wrapper ? hyb_payload_at(object, 0) : object;
        cor_auto_free char *failure = failure_new(workload, failing_images);
        json_auto_t *status =
            is_wrapper ? wrapper_status_new(object, failure) : cor_fake_status_new(object, failure);
        if (!status || cor_equal(status, cor_get(object, "status")))
            continue;

        json_auto_t *reported = cor_copy(object);
        cor_put(reported, cor_take(&status), "status");
        cor_fake_server_put(cor_sandbox_server(sandbox), reported);
        note_outcome(sandbox, object, workload, failure);
    }
}
