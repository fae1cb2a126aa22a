#include "deployable/discovery.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/lookup.h"
#include "hybrid/safety.h"
#include "hybrid/templates.h"
#include "hybrid/wrappers.h"
#include "meta/values.h"

#include <string.h>

bool dpl_discovery_is(const json_t *object, const char *state)
{
    return cor_str_equal(cor_annotation(object, HYB_DISCOVERY), state);
}

/* The work agent would otherwise apply the stub over the real object, and later delete that. */
static void make_read_only(json_t *work, const json_t *stub, const char *plural)
{
    cor_auto_free char *group = hyb_group_new(stub);
    json_t *config = cor_object_new();
    cor_set_str(config, group, "resourceIdentifier", "group");
    cor_set_str(config, plural, "resourceIdentifier", "resource");
    cor_set_str(config, cor_namespace(stub), "resourceIdentifier", "namespace");
    cor_set_str(config, cor_name(stub), "resourceIdentifier", "name");
    cor_set_str(config, "ReadOnly", "updateStrategy", "type");
    cor_push(work, config, "spec", "manifestConfigs");
    cor_set_str(work, "Orphan", "spec", "deleteOption", "propagationPolicy");
}

/* Settings that are not those of a stub are somebody else's, and stay. */
static void make_writable(json_t *work)
{
    const json_t *configs = cor_get(work, "spec", "manifestConfigs");
    if (cor_len(configs) != 1 || !cor_is(cor_at(configs, 0), "ReadOnly", "updateStrategy", "type"))
        return;
    cor_unset(work, "spec", "manifestConfigs");
    cor_unset(work, "spec", "deleteOption");
}

bool dpl_ask_for_discovery(const struct dpl_pass *pass, json_t *wrapper, struct cor_error *err)
{
    const json_t *stub = hyb_payload_at(wrapper, 0);
    if (!hyb_check_capture(pass->view, cor_namespace(pass->hdpl), stub, err))
        return false;
    cor_set_annotation(wrapper, HYB_DISCOVERY, HYB_ENABLED);
    if (!cor_is_kind(wrapper, &cor_kind_manifest_work))
        return true;

    struct cor_served_kind served;
    if (!hyb_discover(pass->view, stub, &served, err))
        return false;
    make_read_only(wrapper, stub, served.plural);
    return true;
}

static json_t *answer_new(const struct dpl_pass *pass, const json_t *wrapper, struct cor_error *err)
{
    const char *requester = cor_namespace(pass->hdpl);
    json_auto_t *capture = hyb_captured_new(hyb_payload_at(wrapper, 0), err);
    const char *ns = cor_nonempty(cor_namespace(capture)) ?: requester;
    if (!capture || !hyb_check_payload(pass->view, requester, capture, ns, err) ||
        !hyb_check_capture(pass->view, requester, capture, err))
        return NULL;
    return cor_take(&capture);
}

/* The types whose template an agent has supplied, between commas. Asking again forgets them. */
static const char *discovered_types(const json_t *hdpl)
{
    return cor_annotation(hdpl, HYB_DISCOVERY) ? NULL : cor_annotation(hdpl, HYB_DISCOVERED_TYPES);
}

static bool is_discovered(const json_t *hdpl, const char *type)
{
    const char *types = discovered_types(hdpl);
    cor_auto_free char *list = cor_format(",%s,", types ?: "");
    cor_auto_free char *item = cor_format(",%s,", type);
    return strstr(list, item) != NULL;
}

/* The type is noted in the same write, so that no later answer can replace this one. */
static void store(struct dpl_pass *pass, const char *type, const json_t *capture)
{
    json_auto_t *want = cor_copy(pass->hdpl);
    const json_t *used = hyb_template_entry(want, type);
    cor_each_edit (entry, cor_edit(want, "spec", "hybridtemplates")) {
        if (entry == used && !hyb_same_payload(cor_get(entry, "template"), capture))
            cor_set(entry, capture, "template");
    }

    const char *earlier = discovered_types(pass->hdpl);
    cor_auto_free char *types = earlier ? cor_format("%s,%s", earlier, type) : cor_str_copy(type);
    cor_set_annotation(want, HYB_DISCOVERED_TYPES, types);
    cor_set_annotation(want, HYB_DISCOVERY, NULL);
    pass->is_storing = cor_plan_update(pass->plan, pass->hdpl, want, "discovery has completed");
}

static void end_discovery(struct dpl_pass *pass, const json_t *wrapper, const json_t *payload)
{
    json_auto_t *want = cor_copy(wrapper);
    cor_set_annotation(want, HYB_DISCOVERY, NULL);
    make_writable(want);
    hyb_set_payload(want, 0, payload);
    cor_plan_update(pass->plan, wrapper, want, "discovery has completed");
}

bool dpl_plan_completion(struct dpl_pass *pass, const char *type, const json_t *wrapper,
                         const json_t *payload, struct cor_error *err)
{
    json_auto_t *capture = answer_new(pass, wrapper, err);
    if (!capture)
        return false;

    if (pass->is_storing)
        return true;
    if (is_discovered(pass->hdpl, type))
        end_discovery(pass, wrapper, payload);
    else
        store(pass, type, capture);
    return true;
}
