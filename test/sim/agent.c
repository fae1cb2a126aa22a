#include "agent.h"

#include "conditions.h"
#include "feedback.h"
#include "manifests.h"
#include "nodes.h"
#include "others.h"

#include "base/log.h"

#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/hybrid.h"

#include <inttypes.h>

#define FINALIZER "cluster.open-cluster-management.io/manifest-work-cleanup"

void agent_init(struct agent *agent, struct site *site, struct faults *faults)
{
    *agent = (struct agent){site, faults, cor_object_new(), cor_object_new()};
}

void agent_release(struct agent *agent)
{
    json_decref(agent->applied);
    json_decref(agent->polled);
}

/* Consumes `wrapper`. */
static void write_back(const struct agent *agent, json_t *wrapper, const char *what)
{
    cor_log_info(what, "site", agent->site->name, "wrapper", cor_name(wrapper));
    cor_storage_put(agent->site->hub, wrapper);
}

/* Finalizers. */

static bool has_finalizer(const json_t *work)
{
    return meta_contains(cor_get(work, "metadata", "finalizers"), FINALIZER);
}

static void add_finalizer(const struct agent *agent, const json_t *work)
{
    json_t *held = cor_copy(work);
    cor_push(held, cor_str_new(FINALIZER), "metadata", "finalizers");
    write_back(agent, held, "agent adds its finalizer");
}

/* In the stories, nobody else puts a finalizer on a wrapper. */
static void finalize(const struct agent *agent, const json_t *work)
{
    cor_log_info("agent lets go", "site", agent->site->name, "wrapper", cor_name(work));
    manifests_release(agent->site, cor_name(work), NULL);
    cor_storage_remove(agent->site->hub, work);
}

/* Applying. */

/* It is merged into the last entry for that object, whose feedback stays until the next poll. */
static json_t *entry_new(const struct site *site, const json_t *work, size_t ordinal,
                         const char *error)
{
    json_auto_t *meta = manifest_meta_new(hyb_payload_at(work, ordinal), ordinal);
    const json_t *last = cor_at(cor_get(work, "status", "resourceStatus", "manifests"), ordinal);
    json_t *entry =
        cor_equal(cor_get(last, "resourceMeta"), meta) ? cor_copy(last) : cor_object_new();
    cor_set(entry, meta, "resourceMeta");

    cor_auto_free char *message = error ? cor_format("Failed to apply manifest: %s", error) : NULL;
    const char *status = error ? "False" : "True";
    const json_t *before = cor_find(cor_get(entry, "conditions"), "type", "Applied");
    json_t *since = cor_is(before, status, "status")
                        ? cor_copy(cor_get(before, "lastTransitionTime"))
                        : cor_str_new(site_now(site).text);
    json_t *applied = condition_set(entry, "Applied", status,
                                    error ? "AppliedManifestFailed" : "AppliedManifestComplete");
    cor_put(applied, since, "lastTransitionTime");
    cor_set_str(applied, message ?: "Apply manifest complete", "message");
    cor_set_int(applied, cor_generation(work), "observedGeneration");
    return entry;
}

static void apply_work(const struct agent *agent, const json_t *work, bool is_refused)
{
    for (size_t i = 0; i < hyb_payload_count(work); i++) {
        if (cor_is(hyb_payload_at(work, i), "Namespace", "kind"))
            manifest_apply(agent->site, work, hyb_payload_at(work, i), is_refused);
    }

    bool has_failed = false;
    json_t *entries = cor_array_new();
    for (size_t i = 0; i < hyb_payload_count(work); i++) {
        const char *error = manifest_apply(agent->site, work, hyb_payload_at(work, i), is_refused);
        cor_push(entries, entry_new(agent->site, work, i, error));
        has_failed |= error != NULL;
    }
    manifests_release(agent->site, cor_name(work), work);

    json_t *answered = cor_copy(work);
    cor_put(answered, entries, "status", "resourceStatus", "manifests");
    json_t *applied =
        condition_set(cor_edit(answered, "status"), "Applied", has_failed ? "False" : "True",
                      has_failed ? "AppliedManifestWorkFailed" : "AppliedManifestWorkComplete");
    cor_set_str(applied,
                has_failed ? "Failed to apply manifest work" : "Apply manifest work complete",
                "message");
    cor_set_int(applied, cor_generation(work), "observedGeneration");
    write_back(agent, answered, has_failed ? "agent fails to apply" : "agent applies");
}

static void apply_older(const struct agent *agent, const json_t *wrapper, bool is_refused)
{
    const char *error =
        manifest_apply(agent->site, wrapper, hyb_payload_at(wrapper, 0), is_refused);
    if (!error)
        manifests_release(agent->site, cor_name(wrapper), wrapper);

    json_t *answered = cor_copy(wrapper);
    cor_set_str(answered, error ? "Failed" : "Deployed", "status", "phase");
    cor_set_str(answered, error, "status", "reason");
    write_back(agent, answered, error ? "agent fails to apply" : "agent applies");
}

/* Polling. */

static const json_t *object_of(const struct site *site, const json_t *entry)
{
    const json_t *meta = cor_get(entry, "resourceMeta");
    struct cor_kind kind = {.group = cor_get_str(meta, "group"), .name = cor_get_str(meta, "kind")};
    return cor_storage_get(site->ledger, &kind, hyb_ref_key(meta, ""));
}

/* The feedback of an object that has gone stays as it was. */
static bool poll_entry(struct site *site, const json_t *work, json_t *entry)
{
    const json_t *object = object_of(site, entry);
    condition_set(entry, "Available", object ? "True" : "False",
                  object ? "ResourceAvailable" : "ResourceNotAvailable");
    if (!object)
        return false;

    const json_t *rules = cor_get(manifest_config(work, object), "feedbackRules");
    cor_put(entry, feedback_new(rules, object), "statusFeedback", "values");
    if (job_has_finished(object))
        meta_add_key(site->reported, cor_uid(object));
    return true;
}

static void poll_work(const struct agent *agent, const json_t *work)
{
    json_t *polled = cor_copy(work);
    bool has_all = true;
    cor_each_edit (entry, cor_edit(polled, "status", "resourceStatus", "manifests"))
        has_all &= poll_entry(agent->site, work, entry);

    json_t *available =
        condition_set(cor_edit(polled, "status"), "Available", has_all ? "True" : "False",
                      has_all ? "ResourcesAvailable" : "ResourcesNotAvailable");
    cor_set_int(available, cor_generation(work), "observedGeneration");
    if (cor_equal(polled, work))
        json_decref(polled);
    else
        write_back(agent, polled, "agent reports");
}

/* Turns. */

/*
 * The real agent applies and polls again at intervals. This one does so when the outcome could
 * differ, which these two sum up, so that a run comes to rest.
 */
static char *apply_inputs_new(const struct site *site, const json_t *wrapper)
{
    return cor_format("%s %" PRId64 " %d %" PRIu64, cor_uid(wrapper), cor_generation(wrapper),
                      site->trouble == REFUSING, site->removals);
}

static char *poll_inputs_new(const struct site *site, const json_t *work)
{
    return cor_format("%" PRId64 " %" PRIu64, cor_generation(work),
                      cor_storage_version(site->ledger));
}

static bool is_late(const struct agent *agent)
{
    return fault_strikes(agent->faults, FAULT_LATE_AGENT);
}

static void apply(const struct agent *agent, const json_t *wrapper, const char *inputs)
{
    bool will_retry = fault_strikes(agent->faults, FAULT_REFUSED_MANIFEST);
    bool is_refused = will_retry || agent->site->trouble == REFUSING;
    cor_set_str(agent->applied, will_retry ? "" : inputs, cor_name(wrapper));
    cor_unset(agent->polled, cor_name(wrapper));
    if (cor_is_kind(wrapper, &kind_manifest_work))
        apply_work(agent, wrapper, is_refused);
    else
        apply_older(agent, wrapper, is_refused);
}

static bool apply_or_poll(const struct agent *agent, const json_t *wrapper)
{
    cor_auto_free char *to_apply = apply_inputs_new(agent->site, wrapper);
    bool must_apply = !cor_is(agent->applied, to_apply, cor_name(wrapper));
    if (must_apply && !is_late(agent)) {
        apply(agent, wrapper, to_apply);
        return true;
    }

    cor_auto_free char *to_poll = poll_inputs_new(agent->site, wrapper);
    bool must_poll =
        cor_condition_of(wrapper, "Applied") && !cor_is(agent->polled, to_poll, cor_name(wrapper));
    if (must_poll && !is_late(agent)) {
        cor_set_str(agent->polled, to_poll, cor_name(wrapper));
        poll_work(agent, wrapper);
    }
    return must_apply || must_poll;
}

static bool serve(const struct agent *agent, const json_t *wrapper)
{
    bool lacks_finalizer = cor_is_kind(wrapper, &kind_manifest_work) && !has_finalizer(wrapper);
    if (!cor_is_deleting(wrapper) && !lacks_finalizer)
        return apply_or_poll(agent, wrapper);
    if (is_late(agent))
        return true;

    if (cor_is_deleting(wrapper))
        finalize(agent, wrapper);
    else
        add_finalizer(agent, wrapper);
    return true;
}

/* A wrapper of the older dialect has no finalizer to hold it. */
static bool forget_the_gone(const struct agent *agent)
{
    bool has_forgotten = false;
    cor_each_member (name, inputs, agent->applied) {
        if (site_wrapper(agent->site, name))
            continue;
        manifests_release(agent->site, name, NULL);
        cor_unset(agent->applied, name);
        has_forgotten = true;
    }
    return has_forgotten;
}

bool agent_take_turn(struct agent *agent, const json_t *wrappers)
{
    bool is_busy = forget_the_gone(agent);
    cor_each (wrapper, wrappers) {
        if (cor_str_equal(cor_namespace(wrapper), agent->site->name) &&
            hyb_payload_count(wrapper) > 0 && !cor_annotation(wrapper, STRANGER))
            is_busy |= serve(agent, wrapper);
    }
    return is_busy;
}
