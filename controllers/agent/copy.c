#include "agent/internal.h"

#include <string.h>

#define LABEL "coracle.dev/copy-of-work"
#define WORK_KEY "work.json"
#define RESULTS_KEY "results.json"

void agent_watch_copies(struct cor_setup *setup, unsigned access)
{
    static const char *const fields[] = {"data", ANNOTATION_FIELD(AGENT_RESTORED_AT), NULL};
    struct cor_key key = {cor_setup_setting(setup, AGENT_SETTING_NAMESPACE), ""};
    struct cor_watch watch = {
        .kind = &cor_kind_secret,
        .only = &key,
        .selector = LABEL,
        .access = access,
        .fields = fields,
    };
    cor_setup_watch(setup, &watch);
}

/* The name has the UID, so that a new AppliedManifestWork never finds its predecessor's copy. */
static char *name_new(const json_t *applied)
{
    return cor_format("work-%s", cor_uid(applied));
}

const json_t *agent_copy_of(const struct cor_view *view, const json_t *applied)
{
    cor_auto_free char *name = name_new(applied);
    return cor_view_get(view, &cor_kind_secret,
                        (struct cor_key){cor_view_setting(view, AGENT_SETTING_NAMESPACE), name});
}

json_t *agent_copy_new(const struct cor_view *view, const json_t *applied)
{
    cor_auto_free char *name = name_new(applied);
    json_t *copy = hyb_object_new(
        &cor_kind_secret, (struct cor_key){cor_view_setting(view, AGENT_SETTING_NAMESPACE), name});
    cor_set_label(copy, LABEL, "true");
    agent_set_owner(copy, applied, true);
    return copy;
}

static json_t *part_new(const json_t *copy, const char *key)
{
    const char *encoded = cor_get_str_or(copy, "", "data", key);
    cor_auto_buf text = {0};
    if (!cor_buf_add_from_base64(&text, encoded, strlen(encoded)))
        return NULL;
    json_auto_t *part = cor_json_parse(cor_buf_str(&text), text.len, NULL);
    return cor_as_object(part) ? cor_take(&part) : NULL;
}

static void set_part(json_t *copy, const char *key, const json_t *part)
{
    cor_auto_buf text = {0};
    cor_auto_buf encoded = {0};
    cor_json_write(&text, part);
    cor_buf_add_base64(&encoded, text.data, text.len);
    cor_set_str(copy, encoded.data, "data", key);
}

json_t *agent_work_in_new(const json_t *copy)
{
    json_auto_t *work = part_new(copy, WORK_KEY);
    return cor_is_kind(work, &kind_manifest_work) ? cor_take(&work) : NULL;
}

json_t *agent_results_in_new(const json_t *copy)
{
    return part_new(copy, RESULTS_KEY);
}

bool agent_was_applied(const json_t *result)
{
    return result && (!cor_has(result, "failure") || cor_get_bool(result, false, "wasApplied"));
}

void agent_keep_results(json_t *results, const json_t *stored,
                        const struct agent_manifest *manifest)
{
    cor_each_member (hash, result, stored) {
        if (strncmp(hash, manifest->hash, AGENT_CONTENT_DIGITS) == 0)
            meta_put_if_absent(results, cor_copy(result), hash);
    }
}

json_t *agent_work_to_copy_new(const json_t *work)
{
    json_t *to_copy = hyb_object_new(&kind_manifest_work, cor_key_of(work));
    cor_set_str(to_copy, cor_uid(work), "metadata", "uid");
    cor_set_int(to_copy, cor_generation(work), "metadata", "generation");
    cor_set_annotation(to_copy, AGENT_ADOPT, cor_annotation(work, AGENT_ADOPT));
    cor_set_annotation(to_copy, HYB_HOSTING, hyb_host_of(work));
    cor_set(to_copy, cor_get(work, "spec"), "spec");
    return to_copy;
}

void agent_set_work(json_t *copy, const json_t *to_copy)
{
    set_part(copy, WORK_KEY, to_copy);
}

void agent_set_results(json_t *copy, const json_t *results)
{
    set_part(copy, RESULTS_KEY, results);
}
