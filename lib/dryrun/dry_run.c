#include "dryrun/dry_run.h"

#include "controller/admitted.h"
#include "controller/source.h"
#include "fake/secrets.h"
#include "object/converge.h"
#include "object/identity.h"
#include "object/object.h"

#include <stdlib.h>
#include <string.h>

/*
 * How far the simulated clock may move. The sum is less than the interval of discovery, so that
 * discovery is not repeated.
 */
enum {
    SYNC_LIMIT_MS = 20000, /* for lists that expire and start over */
    RUN_LIMIT_MS = 5000,   /* for reconciles that meet an object newer than the list */
};

enum {
    SEED = 1
};

struct cor_dry_run {
    struct cor_manager_options options;
    struct cor_loop *loop;
    struct cor_overlay *overlay;
    struct cor_journal journal;
    struct cor_client *client;
    struct cor_manager *manager;
    struct cor_validator *validator; /* or NULL */
};

struct cor_dry_run *cor_dry_run_new(struct cor_loop *real_loop, struct cor_transport *cluster,
                                    const struct cor_manager_options *options)
{
    struct cor_dry_run *dry_run = cor_alloc(sizeof *dry_run);
    struct cor_loop *loop = cor_loop_simulated_new(SEED, cor_loop_unix_seconds(real_loop));
    dry_run->loop = loop;
    dry_run->overlay = cor_overlay_new(loop, real_loop, cluster);
    cor_journal_init(&dry_run->journal, cor_overlay_server(dry_run->overlay));
    cor_fake_server_mutate_updates(cor_overlay_server(dry_run->overlay), cor_admitted_new);
    dry_run->client = cor_client_new(loop, cor_overlay_transport(dry_run->overlay));

    dry_run->options = *options;
    dry_run->options.is_standby = true;
    dry_run->options.is_dry_run = true;
    dry_run->options.external = cor_overlay_transport(dry_run->overlay);
    dry_run->options.lists_every_kind = true; /* The manifests may bring a need for any. */
    dry_run->options.observer = &dry_run->journal.observer;
    dry_run->manager = cor_manager_new(loop, dry_run->client, &dry_run->options);
    return dry_run;
}

void cor_dry_run_free(struct cor_dry_run *dry_run)
{
    if (!dry_run)
        return;
    cor_manager_free(dry_run->manager);
    cor_client_free(dry_run->client);
    cor_journal_release(&dry_run->journal);
    cor_overlay_free(dry_run->overlay);
    cor_loop_free(dry_run->loop);
    free(dry_run);
}

/*
 * Runs the simulated loop and the real one in turn, until neither has anything to do at this
 * instant. While `is_unfinished`, it goes on to later timers, up to `limit_ms` ahead.
 */
static bool run_until_idle(struct cor_dry_run *dry_run, uint64_t limit_ms,
                           bool (*is_unfinished)(const struct cor_dry_run *), struct cor_error *err)
{
    struct cor_loop *loop = dry_run->loop;
    uint64_t end_ms = cor_loop_now_ms(loop) + limit_ms;
    while (!dry_run->journal.unsettled) {
        if (cor_loop_step(loop, 0) || cor_overlay_wait(dry_run->overlay))
            continue;
        if (cor_overlay_failure(dry_run->overlay)) {
            *err = *cor_overlay_failure(dry_run->overlay);
            return false;
        }
        if (!is_unfinished || !is_unfinished(dry_run) ||
            !cor_loop_step(loop, end_ms - cor_loop_now_ms(loop)))
            return true;
    }
    const struct cor_key_result *unsettled = dry_run->journal.unsettled;
    return cor_fail(err, COR_E_BUG, "%s '%s' never settles",
                    unsettled->controller->primary->kind->name, unsettled->key.name);
}

/* Syncing. */

static struct cor_discovery *discovery_of(const struct cor_dry_run *dry_run)
{
    return cor_manager_sources(dry_run->manager, *dry_run->options.controllers)->cluster->discovery;
}

static bool is_syncing(const struct cor_dry_run *dry_run)
{
    for (const struct cor_controller *const *each = dry_run->options.controllers; *each; each++) {
        cor_each_source (source, cor_manager_sources(dry_run->manager, *each)) {
            if (cor_shared_informer_is_starting(source->informer) &&
                !cor_shared_informer_failure(source->informer))
                return !cor_discovery_failure(discovery_of(dry_run));
        }
    }
    return false;
}

const struct cor_kind *cor_dry_run_missing_kind(const struct cor_dry_run *dry_run,
                                                const struct cor_controller *controller)
{
    cor_each_source (source, cor_manager_sources(dry_run->manager, controller)) {
        if (!source->watch->is_optional &&
            cor_shared_informer_served(source->informer) == COR_SERVED_NO)
            return source->watch->kind;
    }
    return NULL;
}

static bool serve_kinds(struct cor_dry_run *dry_run, const struct cor_controller *controller,
                        struct cor_error *err)
{
    cor_each_source (source, cor_manager_sources(dry_run->manager, controller)) {
        if (source->watch->is_dispensable)
            continue;
        if (cor_shared_informer_state(source->informer) == COR_KIND_UNKNOWN)
            return cor_source_explain(source, err);
        if (cor_shared_informer_state(source->informer) == COR_KIND_SYNCED)
            cor_overlay_serve(dry_run->overlay, source->watch->kind,
                              cor_shared_informer_resource(source->informer));
    }
    return true;
}

bool cor_dry_run_sync(struct cor_dry_run *dry_run, struct cor_error *err)
{
    if (!run_until_idle(dry_run, SYNC_LIMIT_MS, is_syncing, err))
        return false;
    const char *failure = cor_discovery_failure(discovery_of(dry_run));
    if (failure)
        return cor_fail(err, COR_E_UNAVAILABLE, "%s", failure);

    bool can_run = false;
    cor_auto_buf missing = {0};
    for (const struct cor_controller *const *each = dry_run->options.controllers; *each; each++) {
        const struct cor_kind *kind = cor_dry_run_missing_kind(dry_run, *each);
        if (!kind && !serve_kinds(dry_run, *each, err))
            return cor_wrap(err, "controller '%s'", (*each)->name);
        can_run |= !kind;
        if (kind) {
            cor_buf_separate(&missing, ", ");
            cor_buf_add_str(&missing, kind->plural);
        }
    }
    if (!can_run)
        return cor_fail(err, COR_E_NOT_FOUND,
                        "no controller can run, because the server does not serve %s",
                        cor_buf_str(&missing));
    return run_until_idle(dry_run, 0, NULL, err);
}

/* Applying. */

/* kubectl would refuse an unserved kind. If we skipped it, a misspelt kind would plan no change. */
static bool check_served(const struct cor_dry_run *dry_run, const json_t *manifest,
                         struct cor_error *err)
{
    const char *api_version = cor_get_str_or(manifest, "", "apiVersion");
    cor_auto_free char *group = cor_api_group_new(api_version);
    enum cor_served served =
        cor_discovery_find(discovery_of(dry_run), group, cor_api_version_in_group(api_version),
                           cor_kind_name(manifest), &(struct cor_resource){0});
    return served != COR_SERVED_NO ||
           cor_fail(err, COR_E_NOT_FOUND,
                    "cannot apply %s '%s': the server does not serve that kind in '%s'; if it has "
                    "a CRD, apply that first",
                    cor_kind_name(manifest), cor_name(manifest), api_version);
}

/* kubectl records what it has applied. The next apply removes the recorded fields that it lacks. */
static void note_last_applied(json_t *live, const json_t *manifest)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, manifest);
    cor_set_annotation(live, COR_LAST_APPLIED_ANNOTATION, text.data);
}

void cor_dry_run_validate_with(struct cor_dry_run *dry_run, struct cor_validator *validator)
{
    dry_run->validator = validator;
}

/*
 * Returns whether the manifest is admitted. `earlier` is the copy of the same object that was
 * applied before this one, or NULL. A kind that no controller watches changes nothing that they do.
 */
static bool apply(struct cor_dry_run *dry_run, const json_t *manifest, const json_t *earlier)
{
    struct cor_storage *storage = cor_fake_server_storage(cor_overlay_server(dry_run->overlay));
    const struct cor_kind *kind = cor_overlay_kind_of(dry_run->overlay, manifest);
    json_auto_t *live =
        kind ? cor_copy(cor_storage_get(storage, kind, cor_key_of(manifest))) : NULL;
    if (live && earlier)
        note_last_applied(live, earlier);
    json_auto_t *applied = cor_applied_new(live, manifest);
    bool is_admitted = cor_admit(dry_run->validator, manifest, applied, live);
    if (!is_admitted || !kind)
        return is_admitted;

    if (kind->has_status)
        cor_set(applied, cor_get(live, "status"), "status");
    if (kind->fill_defaults)
        kind->fill_defaults(applied);
    cor_fake_fold_string_data(applied);
    cor_storage_put(storage, cor_take(&applied));
    return true;
}

bool cor_dry_run_apply(struct cor_dry_run *dry_run, const json_t *manifests, struct cor_error *err)
{
    struct cor_overlay *overlay = dry_run->overlay;
    cor_each (manifest, manifests) {
        if (!check_served(dry_run, manifest, err))
            return false;
        cor_overlay_import(overlay, manifest);
    }
    if (!run_until_idle(dry_run, 0, NULL, err))
        return false;

    json_auto_t *applied = cor_object_new();
    cor_each (manifest, manifests) {
        cor_auto_free char *identity = cor_identity_new(manifest);
        if (apply(dry_run, manifest, cor_get(applied, identity)))
            cor_put(applied, json_incref((json_t *)manifest), identity);
    }
    if (cor_has_refused(dry_run->validator))
        return cor_fail(err, COR_E_INVALID, "there is no plan, since the files cannot be applied");
    return run_until_idle(dry_run, 0, NULL, err);
}

static bool is_primary(const struct cor_dry_run *dry_run, const json_t *object)
{
    const struct cor_controller *const *controller = dry_run->options.controllers;
    while (*controller && !cor_is_kind(object, (*controller)->primary->kind))
        controller++;
    return *controller != NULL;
}

/* The labels that count are the applied object's: it keeps those that were added in the cluster. */
bool cor_dry_run_is_outside_shard(const struct cor_dry_run *dry_run, const json_t *manifest)
{
    const struct cor_kind *kind = cor_overlay_kind_of(dry_run->overlay, manifest);
    if (!dry_run->options.shard || !kind || !is_primary(dry_run, manifest))
        return false;
    const struct cor_storage *storage =
        cor_fake_server_storage(cor_overlay_server(dry_run->overlay));
    const json_t *applied = cor_storage_get(storage, kind, cor_key_of(manifest));
    return applied &&
           !cor_selector_matches(dry_run->options.shard, cor_get(applied, "metadata", "labels"));
}

/* Running. */

static bool is_inconclusive(const struct cor_dry_run *dry_run)
{
    return dry_run->journal.inconclusive > 0;
}

bool cor_dry_run_run(struct cor_dry_run *dry_run, struct cor_error *err)
{
    cor_manager_start(dry_run->manager);
    if (!run_until_idle(dry_run, RUN_LIMIT_MS, is_inconclusive, err))
        return false;

    cor_auto_vec results = {0};
    cor_journal_list(&dry_run->journal, &results);
    cor_vec_each (const struct cor_key_result, result, &results) {
        if (result->is_inconclusive)
            return cor_fail(err, COR_E_CONFLICT, "cannot plan for %s '%s': %s",
                            result->controller->primary->kind->name, result->key.name,
                            cor_as_str(cor_at(result->failures, 0))
                                ?: "its objects changed while they were read; try again");
    }
    return true;
}

const struct cor_journal *cor_dry_run_journal(const struct cor_dry_run *dry_run)
{
    return &dry_run->journal;
}

struct cor_overlay_traffic cor_dry_run_traffic(const struct cor_dry_run *dry_run)
{
    return cor_overlay_traffic(dry_run->overlay);
}

json_t *cor_dry_run_warnings_new(const struct cor_dry_run *dry_run)
{
    return cor_manager_warnings_new(dry_run->manager);
}
