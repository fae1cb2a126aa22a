#include "deployable/internal.h"

#include <ctype.h>
#include <string.h>

/* How the agent writes a manifest: the `updateStrategy` in its entry of `spec.manifestConfigs`. */
enum strategy {
    STRATEGY_UNSET, /* the agent then updates */
    STRATEGY_UPDATE,
    STRATEGY_APPLY,       /* server-side, and a conflict with another manager is an error */
    STRATEGY_FORCE_APPLY, /* server-side, whoever else manages the fields */
    STRATEGY_CREATE_ONLY,
    STRATEGY_READ_ONLY,
};

static const char *const strategy_types[] = {
    [STRATEGY_UPDATE] = "Update",
    [STRATEGY_APPLY] = "ServerSideApply",
    [STRATEGY_FORCE_APPLY] = "ServerSideApply",
    [STRATEGY_CREATE_ONLY] = "CreateOnly",
    [STRATEGY_READ_ONLY] = "ReadOnly",
};

/* A kind that only the cluster serves gets a guess, until the agent reports its true plural. */
static char *plural_new(const struct cor_view *view, const json_t *work, const json_t *manifest)
{
    const json_t *reported = cor_get(dpl_manifest_status(work, manifest), "resourceMeta");
    struct cor_served_kind served;
    struct cor_error ignored;
    if (meta_get_nonempty(reported, "resource"))
        return cor_str_copy(cor_get_str(reported, "resource"));
    if (hyb_discover(view, manifest, &served, &ignored))
        return cor_str_copy(served.plural);

    const struct cor_kind *listed = hyb_listed_kind_of(view, manifest);
    char *plural =
        listed ? cor_str_copy(listed->plural) : cor_format("%ss", cor_kind_name(manifest));
    for (char *at = plural; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return plural;
}

static json_t *identifier_new(const struct cor_view *view, const json_t *work,
                              const json_t *manifest)
{
    cor_auto_free char *group = hyb_group_new(manifest);
    cor_auto_free char *plural = plural_new(view, work, manifest);
    return hyb_identifier_new(group, plural, cor_key_of(manifest));
}

/* Past the last if there is none. */
static size_t config_position(const json_t *work, const json_t *identifier)
{
    const json_t *configs = cor_get_array(work, "spec", "manifestConfigs");
    cor_each (config, configs) {
        if (hyb_same_identifier(cor_get(config, "resourceIdentifier"), identifier))
            return cor_index_of(config);
    }
    return cor_len(configs);
}

static enum strategy strategy_of(const struct cor_view *view, const json_t *work,
                                 const json_t *manifest)
{
    json_auto_t *identifier = identifier_new(view, work, manifest);
    const json_t *configs = cor_get(work, "spec", "manifestConfigs");
    const json_t *stored =
        cor_get(cor_at(configs, config_position(work, identifier)), "updateStrategy");

    enum strategy strategy = STRATEGY_READ_ONLY;
    while (strategy != STRATEGY_UNSET && !cor_is(stored, strategy_types[strategy], "type"))
        strategy--;
    bool is_forced = cor_get_bool(stored, false, "serverSideApply", "force");
    return strategy == STRATEGY_FORCE_APPLY && !is_forced ? STRATEGY_APPLY : strategy;
}

/* The entry of `spec.manifestConfigs` for `manifest`, lent for editing. It is added if missing. */
static json_t *config_edit(const struct cor_view *view, json_t *work, const json_t *manifest)
{
    json_auto_t *identifier = identifier_new(view, work, manifest);
    json_t *configs = cor_edit_array(work, "spec", "manifestConfigs");
    cor_each_edit (config, configs) {
        if (hyb_same_identifier(cor_get(config, "resourceIdentifier"), identifier))
            return config;
    }
    json_t *config = cor_object_new();
    cor_set(config, identifier, "resourceIdentifier");
    cor_push(configs, config);
    return config;
}

static void config_remove(const struct cor_view *view, json_t *work, const json_t *manifest)
{
    json_auto_t *identifier = identifier_new(view, work, manifest);
    cor_remove_at(cor_edit(work, "spec", "manifestConfigs"), config_position(work, identifier));
}

/* It changes no more than it must, so that the server's defaults make no difference. */
static void set_strategy(json_t *config, enum strategy strategy)
{
    json_t *stored = cor_edit_object(config, "updateStrategy");
    bool is_forced = strategy == STRATEGY_FORCE_APPLY;
    cor_set_str(stored, strategy_types[strategy], "type");
    if (strategy != STRATEGY_APPLY && !is_forced)
        cor_unset(stored, "serverSideApply");
    else if (cor_get_bool(stored, false, "serverSideApply", "force") != is_forced)
        cor_set_bool(stored, is_forced, "serverSideApply", "force");
}

static bool is_orphaned(const struct cor_view *view, const json_t *work, const json_t *manifest)
{
    json_auto_t *identifier = identifier_new(view, work, manifest);
    return hyb_is_orphaned(work, identifier);
}

/* Has the agent leave `manifest` in the cluster when the work is deleted. */
static void orphan(const struct cor_view *view, json_t *work, const json_t *manifest)
{
    if (is_orphaned(view, work, manifest))
        return;
    json_t *option = cor_edit_object(work, "spec", "deleteOption");
    cor_set_str(option, "SelectivelyOrphan", "propagationPolicy");
    cor_push(option, identifier_new(view, work, manifest), "selectivelyOrphans", "orphaningRules");
}

/* A condition that names no generation can be trusted only while there has been just one. */
bool dpl_work_is_observed(const json_t *work)
{
    const json_t *applied = cor_condition_of(work, "Applied");
    return applied && cor_get_int(applied, 1, "observedGeneration") == cor_generation(work);
}

const json_t *dpl_manifest_status(const json_t *work, const json_t *manifest)
{
    cor_each (status, cor_get(work, "status", "resourceStatus", "manifests")) {
        if (cor_is(status, cor_kind_name(manifest), "resourceMeta", "kind") &&
            cor_is(status, cor_name(manifest), "resourceMeta", "name"))
            return status;
    }
    return NULL;
}

const json_t *dpl_manifest_condition(const json_t *work, const json_t *manifest, const char *type)
{
    return condition_in(dpl_manifest_status(work, manifest), type);
}

/* Whether Coracle's agent has refused to change the object, because the cluster had it before. */
static bool is_refused_as_foreign(const json_t *work)
{
    const json_t *applied = dpl_manifest_condition(work, hyb_payload_at(work, 0), "Applied");
    return cor_is(applied, "False", "status") &&
           strstr(cor_get_str_or(applied, "", "message"), AGENT_FOREIGN_MESSAGE);
}

/*
 * The field manager for a bare Namespace. Under the agent's usual manager, applying it would remove
 * the labels that another work has put on that Namespace.
 */
#define NAMESPACE_MANAGER "work-agent-coracle-namespace"

/* The strategy. */

/* List elements that differ in one of these are merged side by side, not one over the other. */
static bool is_list_key(const char *key)
{
    return cor_is_among(key, COR_STRINGS("name", "port", "containerPort", "protocol", "mountPath",
                                         "devicePath", "ip", "topologyKey"));
}

static bool removes_something(const json_t *before, const json_t *after, bool is_element)
{
    cor_each_member (key, value, before) {
        const json_t *later = cor_get(after, key);
        bool is_rekeyed = is_element && is_list_key(key) && !cor_equal(value, later);
        if (cor_type_of(value) != COR_NULL &&
            (!later || is_rekeyed || removes_something(value, later, false)))
            return true;
    }
    cor_each (element, before) {
        const json_t *later = cor_at(after, cor_index_of(element));
        if (!later || removes_something(element, later, true))
            return true;
    }
    return false;
}

/*
 * The strategy that makes the object match `payload`, whoever manages its fields.
 *
 * An object that was there before we applied it has fields that others manage, and an apply that
 * leaves such a field out does not remove it. Only an update does, which Jobs and claims refuse.
 */
static enum strategy forced(const json_t *work, const json_t *payload)
{
    if (cor_is_kind(payload, &cor_kind_job) ||
        cor_is_kind(payload, &cor_kind_persistent_volume_claim))
        return STRATEGY_FORCE_APPLY;
    struct cor_error ignored;
    json_auto_t *before = hyb_captured_new(hyb_payload_at(work, 0), &ignored);
    bool removes = hyb_same_identity(before, payload) && removes_something(before, payload, false);
    return removes ? STRATEGY_UPDATE : STRATEGY_FORCE_APPLY;
}

/* Whether an object of ours has fields that we do not manage, and must now change or remove. */
static bool needs_force(const struct cor_view *view, const json_t *work, const json_t *payload)
{
    const json_t *sent = hyb_payload_at(work, 0);
    const json_t *applied = dpl_manifest_condition(work, sent, "Applied");
    bool has_conflict = cor_is(applied, "False", "status") &&
                        strstr(cor_get_str_or(applied, "", "message"), "conflict");

    /* The server moves these keys to `data`, where the agent does not manage them. */
    bool drops_string_data =
        cor_is_kind(payload, &cor_kind_secret) &&
        removes_something(cor_get(sent, "stringData"), cor_get(payload, "stringData"), false);
    return (has_conflict || drops_string_data) && dpl_feedback_shows_our_apply(work) &&
           !is_orphaned(view, work, sent);
}

/*
 * We apply without force at first, so that the agent refuses to change an object that the cluster
 * already had. We force once the object is known to be ours, or if the user has asked to adopt it.
 */
static enum strategy strategy_for(const struct cor_view *view, const json_t *work,
                                  const json_t *payload, bool is_adopted)
{
    const json_t *sent = hyb_payload_at(work, 0);
    if (!hyb_same_identity(sent, payload) && !is_adopted)
        return STRATEGY_APPLY;

    enum strategy strategy = strategy_of(view, work, sent);
    if (is_refused_as_foreign(work) && !is_adopted && strategy <= STRATEGY_APPLY)
        return STRATEGY_APPLY;

    switch (strategy) {
    case STRATEGY_UNSET: /* As in release 0.1. An agent that saw it has overwritten the object. */
        return is_adopted || cor_condition_of(work, "Applied") ? forced(work, payload)
                                                               : STRATEGY_APPLY;
    case STRATEGY_UPDATE:
        return dpl_work_is_observed(work) ? forced(work, payload) : strategy;
    case STRATEGY_APPLY:
        return is_adopted || needs_force(view, work, payload) ? forced(work, payload) : strategy;
    case STRATEGY_FORCE_APPLY:
        return forced(work, payload);
    default: /* An administrator's choice. */
        return strategy;
    }
}

/* The manifests. */

static void remove_manifests(const struct cor_view *view, json_t *work)
{
    size_t position = hyb_namespace_position(work);
    config_remove(view, work, hyb_payload_at(work, 0));
    if (position == hyb_payload_count(work))
        return;
    config_remove(view, work, hyb_payload_at(work, position));
    cor_remove_at(cor_edit(work, "spec", "workload", "manifests"), position);
}

/*
 * Applying a bare Namespace creates it if it is missing, and otherwise changes nothing. A work that
 * runs as some account of the cluster gets none, since the account would hardly have that right.
 */
static void add_namespace(const struct cor_view *view, json_t *work, const json_t *payload)
{
    if (!*cor_namespace(payload) || cor_has(work, "spec", "executor") ||
        hyb_namespace_position(work) < hyb_payload_count(work))
        return;

    json_auto_t *namespace =
        hyb_object_new(&cor_kind_namespace, (struct cor_key){"", cor_namespace(payload)});
    hyb_set_payload(work, hyb_payload_count(work), namespace);
    orphan(view, work, namespace);
    json_t *config = config_edit(view, work, namespace);
    set_strategy(config, STRATEGY_APPLY);
    cor_set_str(config, NAMESPACE_MANAGER, "updateStrategy", "serverSideApply", "fieldManager");
}

static void set_payload(json_t *wrapper, const json_t *payload)
{
    const json_t *sent = hyb_payload_at(wrapper, 0);
    if (!hyb_same_payload(sent, payload) ||
        !meta_agree_on_annotation(sent, payload, HYB_TEMPLATE_HASH))
        hyb_set_payload(wrapper, 0, payload);
}

static void fill_work(const struct cor_view *view, json_t *work, const json_t *payload,
                      bool is_adopted)
{
    json_auto_t *manifest = cor_copy(payload);
    cor_set_annotation(manifest, HYB_TEMPLATE_HASH, cor_json_sha256(payload).hex);
    dpl_remove_ttl(manifest);

    const json_t *sent = hyb_payload_at(work, 0);
    if (dpl_feedback_predates_work(work) && strategy_of(view, work, sent) == STRATEGY_APPLY)
        orphan(view, work, sent); /* It is the cluster's own, and not ours to delete. */

    enum strategy strategy = strategy_for(view, work, manifest, is_adopted);
    if (sent && !hyb_same_identity(sent, manifest)) {
        remove_manifests(view, work);
        cor_set_annotation(work, AGENT_ADOPT, NULL);
    }
    if (is_adopted)
        cor_set_annotation(work, AGENT_ADOPT, "true");
    set_payload(work, manifest);

    json_t *config = config_edit(view, work, manifest);
    set_strategy(config, strategy);
    dpl_feedback_request(config, manifest);
    add_namespace(view, work, manifest);
    dpl_record_job_template(work);
}

void dpl_fill_wrapper(const struct cor_view *view, json_t *wrapper, const json_t *payload,
                      bool is_adopted)
{
    if (cor_is_kind(wrapper, &kind_manifest_work))
        fill_work(view, wrapper, payload, is_adopted);
    else
        set_payload(wrapper, payload);
}

void dpl_make_read_only(const struct cor_view *view, json_t *work)
{
    set_strategy(config_edit(view, work, hyb_payload_at(work, 0)), STRATEGY_READ_ONLY);
}
