#include "rollouts/spec.h"

#include "others.h"
#include "support/paths.h"

#include "coracle/rollout_policy.h"

#include <stdlib.h>

#define POLICY_NAME "careful"

const char *const target_names[TARGETS] = {"a", "b", "c", "d"};
const char *const stage_names[STAGES] = {"canary", "early", "rest"};

/* Images and versions. */

enum nature nature_at(int image, int target)
{
    enum nature nature = (enum nature)(image % NATURES);
    if (nature == PICKY)
        return target == PICKY_TARGET ? CRASHING : GOOD;
    return nature;
}

static json_t *image_name_new(int image)
{
    static const char *const natures[] = {"good", "crashing", "never-ready", "picky"};
    cor_auto_free char *name = cor_format("%d-%s", image, natures[image % NATURES]);
    return cor_str_new(name);
}

static int image_named(const json_t *name)
{
    return (int)strtol(cor_as_str(name) ?: "", NULL, 10);
}

int image_of(const json_t *deployment)
{
    const json_t *containers = cor_get(deployment, "spec", "template", "spec", "containers");
    return image_named(cor_get(cor_at(containers, 0), "image"));
}

bool version_equal(struct version a, struct version b)
{
    return a.image == b.image && a.patch == b.patch;
}

int version_image_at(struct version version, int target)
{
    return target == PATCHED_TARGET && version.patch ? version.patch : version.image;
}

bool version_is_good(struct version version)
{
    each_target (target) {
        if (nature_at(version_image_at(version, target), target) != GOOD)
            return false;
    }
    return true;
}

struct version version_in(const json_t *family, const json_t *object)
{
    const char *patch = cor_get_str(family, "patch");
    return (struct version){
        .image = image_named(path_get(object, cor_get_str(family, "image"))),
        .patch = patch ? image_named(path_get(object, patch)) : 0,
    };
}

/* The policy. */

bool policy_has_same_stages(const struct policy *a, const struct policy *b)
{
    for (int i = 0; i < STAGES; i++) {
        const struct stage *one = &a->stages[i];
        const struct stage *other = &b->stages[i];
        bool has_same_rules = one->soak_s == other->soak_s &&
                              one->max_concurrent == other->max_concurrent &&
                              one->needs_approval == other->needs_approval;
        if (one->targets != other->targets || (one->targets && !has_same_rules))
            return false;
    }
    return true;
}

static json_t *with_unit_new(int number, const char *unit)
{
    cor_auto_free char *text = cor_format("%d%s", number, unit);
    return cor_str_new(text);
}

static void add_selection(json_t *json, uint64_t targets)
{
    if (targets == CANARY_RING) {
        cor_set_str(json, "canary", "selector", "matchLabels", "ring");
        return;
    }
    each_target (target) {
        if (targets & BIT(target))
            cor_push(json, cor_str_new(target_names[target]), "names");
    }
}

static json_t *stage_new(const struct policy *policy, int index)
{
    const struct stage *stage = &policy->stages[index];
    json_t *json = cor_object_new();
    cor_set_str(json, stage_names[index], "name");
    cor_put(json, with_unit_new(stage->soak_s, "s"), "soak");
    cor_set_str(json, stage->needs_approval ? "Manual" : NULL, "approval");
    if (stage->is_percent)
        cor_put(json, with_unit_new(stage->max_concurrent, "%"), "maxConcurrent");
    else if (stage->max_concurrent)
        cor_set_int(json, stage->max_concurrent, "maxConcurrent");
    if (index < STAGES - 1)
        add_selection(json, stage->targets);
    return json;
}

static void store_policy(const struct policy *policy, const char *ns, struct cor_storage *hub)
{
    json_auto_t *json = cor_object_new();
    cor_set_str(json, "coracle.dev/v1alpha1", "apiVersion");
    cor_set_str(json, kind_rollout_policy.name, "kind");
    cor_set_str(json, ns, "metadata", "namespace");
    cor_set_str(json, POLICY_NAME, "metadata", "name");

    json_t *spec = cor_edit_object(json, "spec");
    for (int i = 0; i < STAGES; i++) {
        if (policy->stages[i].targets)
            cor_push(spec, stage_new(policy, i), "stages");
    }
    cor_put(spec, with_unit_new(policy->deadline_s, policy->state == MALFORMED ? " secs" : "s"),
            "progressDeadline");
    cor_set_int(spec, policy->max_failures, "maxFailures");
    cor_set_str(spec, policy->rolls_back ? "Rollback" : "Halt", "onFailure");

    if (policy->state == DELETED)
        cor_storage_remove(hub, json);
    else
        cor_storage_put(hub, cor_take(&json));
}

/* The subject. */

bool is_set(const json_t *family)
{
    return cor_is(family, "YurtAppSet", "subject", "kind");
}

const json_t *stored_subject(const json_t *family, const struct cor_storage *hub)
{
    const json_t *subject = cor_get(family, "subject");
    return cor_storage_get(hub, kind_of(subject), cor_key_of(subject));
}

static json_t *pools_new(const struct spec *spec)
{
    json_t *pools = cor_array_new();
    each_target (target) {
        if (!(spec->members & BIT(target)))
            continue;
        json_t *pool = cor_object_new();
        cor_set_str(pool, target_names[target], "name");
        cor_set_int(pool, spec->replicas, "replicas");
        if (target == PATCHED_TARGET && spec->version.patch) {
            json_t *container = cor_object_new();
            cor_set_str(container, "c", "name");
            cor_put(container, image_name_new(spec->version.patch), "image");
            cor_push(pool, container, "patch", "spec", "template", "spec", "containers");
        }
        cor_push(pools, pool);
    }
    return pools;
}

static json_t *tweaks_new(int patch)
{
    if (!patch)
        return json_null();
    json_t *image = cor_object_new();
    cor_set_str(image, "c", "name");
    cor_put(image, image_name_new(patch), "targetImage");

    json_t *tweak = cor_object_new();
    cor_push(tweak, cor_str_new(target_names[PATCHED_TARGET]), "pools");
    cor_push(tweak, image, "tweaks", "containerImages");
    json_t *tweaks = cor_array_new();
    cor_push(tweaks, tweak);
    return tweaks;
}

/* Consumes `value`, and stores it if the family has a path of that name. */
static void fill_in(json_t *subject, const json_t *family, const char *name, json_t *value)
{
    if (cor_has(family, name))
        path_set(subject, cor_get_str(family, name), value);
    json_decref(value);
}

static void store_subject(const struct spec *spec, const json_t *family, struct cor_storage *hub)
{
    json_t *subject = cor_copy(stored_subject(family, hub) ?: cor_get(family, "subject"));
    fill_in(subject, family, "image", image_name_new(spec->version.image));
    fill_in(subject, family, "replicas", cor_int_new(spec->replicas));
    fill_in(subject, family, "pools", pools_new(spec));
    fill_in(subject, family, "tweaks", tweaks_new(spec->version.patch));

    cor_auto_free char *retry = spec->retries ? cor_format("%d", spec->retries) : NULL;
    cor_set_annotation(subject, ROLLOUT_POLICY, POLICY_NAME);
    cor_set_annotation(subject, ROLLOUT_PAUSED, spec->is_paused ? "true" : NULL);
    cor_set_annotation(subject, ROLLOUT_APPROVED, cor_buf_str(&spec->approvals));
    cor_set_annotation(subject, ROLLOUT_RETRY, retry);
    cor_storage_put(hub, subject);
}

/* The places. */

json_t *place_new(const json_t *family, const struct cor_storage *hub, int target)
{
    const json_t *blank = cor_get(family, "place");
    struct cor_key key = {"", target_names[target]};
    json_t *place = cor_copy(cor_storage_get(hub, kind_of(blank), key) ?: blank);
    cor_set_str(place, key.name, "metadata", "name");
    return place;
}

void spec_store(const struct spec *spec, const json_t *family, struct cor_storage *hub)
{
    each_target (target) {
        json_t *place = place_new(family, hub, target);
        cor_set_label(place, "ring", CANARY_RING & BIT(target) ? "canary" : "main");
        cor_set_label(place, "runs", spec->members & BIT(target) ? "web" : "nothing");
        cor_storage_put(hub, place);
    }
    store_policy(&spec->policy, cor_namespace(cor_get(family, "subject")), hub);
    store_subject(spec, family, hub);
}
