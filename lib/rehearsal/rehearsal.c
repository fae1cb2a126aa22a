#include "rehearsal/rehearsal.h"

#include "object/apply.h"
#include "object/key_text.h"
#include "runtime/source.h"

#include <stdlib.h>
#include <string.h>

/* Both are of simulated time, and short of the first repeat of discovery. */
enum {
    SYNC_PATIENCE_MS = 20000, /* for lists that expire and start over */
    RUN_PATIENCE_MS = 5000,   /* for passes that meet an object newer than the list */
};

enum {
    SEED = 1
};

struct cor_rehearsal {
    struct cor_runtime_options options;
    struct cor_loop *loop;
    struct cor_overlay *overlay;
    struct cor_journal *journal;
    struct cor_client *client;
    struct cor_runtime *runtime;
};

struct cor_rehearsal *cor_rehearsal_new(struct cor_loop *real_loop, struct cor_transport *cluster,
                                        const struct cor_runtime_options *options)
{
    struct cor_rehearsal *rehearsal = cor_alloc(sizeof *rehearsal);
    struct cor_loop *loop = cor_loop_simulated_new(SEED, cor_loop_unix_seconds(real_loop));
    rehearsal->loop = loop;
    rehearsal->overlay = cor_overlay_new(loop, real_loop, cluster);
    rehearsal->journal = cor_journal_new(cor_overlay_server(rehearsal->overlay));
    rehearsal->client = cor_client_new(loop, cor_overlay_transport(rehearsal->overlay));

    rehearsal->options = *options;
    rehearsal->options.is_standby = true;
    rehearsal->options.witness = cor_journal_witness(rehearsal->journal);
    rehearsal->runtime = cor_runtime_new(loop, rehearsal->client, &rehearsal->options);
    return rehearsal;
}

void cor_rehearsal_free(struct cor_rehearsal *rehearsal)
{
    if (!rehearsal)
        return;
    cor_runtime_free(rehearsal->runtime);
    cor_client_free(rehearsal->client);
    cor_journal_free(rehearsal->journal);
    cor_overlay_free(rehearsal->overlay);
    cor_loop_free(rehearsal->loop);
    free(rehearsal);
}

/* Goes on until nothing is due. While `is_unfinished`, the clock may move by `patience_ms`. */
static bool turn(struct cor_rehearsal *rehearsal, uint64_t patience_ms,
                 bool (*is_unfinished)(const struct cor_rehearsal *), struct cor_error *err)
{
    struct cor_loop *loop = rehearsal->loop;
    uint64_t end_ms = cor_loop_now_ms(loop) + patience_ms;
    while (!cor_journal_restless(rehearsal->journal)) {
        if (cor_loop_step(loop, 0) || cor_overlay_exchange(rehearsal->overlay))
            continue;
        if (cor_overlay_failure(rehearsal->overlay)) {
            *err = *cor_overlay_failure(rehearsal->overlay);
            return false;
        }
        if (!is_unfinished || !is_unfinished(rehearsal) ||
            !cor_loop_step(loop, end_ms - cor_loop_now_ms(loop)))
            return true;
    }
    const struct cor_chapter *restless = cor_journal_restless(rehearsal->journal);
    return cor_fail(err, COR_E_BUG, "%s '%s' never settles",
                    restless->controller->primary->kind->name, restless->key.name);
}

/* Syncing. */

static struct cor_discovery *discovery_of(const struct cor_rehearsal *rehearsal)
{
    return cor_runtime_sources(rehearsal->runtime, *rehearsal->options.controllers)->discovery;
}

static bool is_syncing(const struct cor_rehearsal *rehearsal)
{
    for (const struct cor_controller *const *each = rehearsal->options.controllers; *each; each++) {
        cor_each_source (source, cor_runtime_sources(rehearsal->runtime, *each)) {
            if (cor_feed_is_starting(source->feed))
                return !cor_discovery_failure(discovery_of(rehearsal));
        }
    }
    return false;
}

const struct cor_kind *cor_rehearsal_missing_kind(const struct cor_rehearsal *rehearsal,
                                                  const struct cor_controller *controller)
{
    cor_each_source (source, cor_runtime_sources(rehearsal->runtime, controller)) {
        if (!source->watch->is_optional && cor_feed_served(source->feed) == COR_SERVED_NO)
            return source->watch->kind;
    }
    return NULL;
}

static bool take_on_kinds(struct cor_rehearsal *rehearsal, const struct cor_controller *controller,
                          struct cor_error *err)
{
    cor_each_source (source, cor_runtime_sources(rehearsal->runtime, controller)) {
        if (source->watch->is_dispensable)
            continue;
        if (cor_feed_state(source->feed) == COR_KIND_UNKNOWN)
            return cor_source_explain(source, err);
        if (cor_feed_state(source->feed) == COR_KIND_SYNCED)
            cor_overlay_serve(rehearsal->overlay, source->watch->kind,
                              cor_feed_resource(source->feed));
    }
    return true;
}

bool cor_rehearsal_sync(struct cor_rehearsal *rehearsal, struct cor_error *err)
{
    if (!turn(rehearsal, SYNC_PATIENCE_MS, is_syncing, err))
        return false;
    const char *failure = cor_discovery_failure(discovery_of(rehearsal));
    if (failure)
        return cor_fail(err, COR_E_UNAVAILABLE, "%s", failure);

    bool can_run = false;
    cor_auto_buf missing = {0};
    for (const struct cor_controller *const *each = rehearsal->options.controllers; *each; each++) {
        const struct cor_kind *kind = cor_rehearsal_missing_kind(rehearsal, *each);
        if (!kind && !take_on_kinds(rehearsal, *each, err))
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
    return turn(rehearsal, 0, NULL, err);
}

/* Applying. */

static enum cor_served is_served(const struct cor_rehearsal *rehearsal, const json_t *manifest)
{
    const char *api_version = cor_get_str_or(manifest, "", "apiVersion");
    cor_auto_free char *group = cor_api_group_new(api_version);
    const char *version = cor_api_version_in_group(api_version);
    return cor_discovery_find(discovery_of(rehearsal), group, version, cor_kind_name(manifest),
                              &(struct cor_resource){0});
}

/* kubectl would refuse it. To pass over it would make a misspelt kind look like no change. */
static bool check_served(const struct cor_rehearsal *rehearsal, const json_t *manifest,
                         struct cor_error *err)
{
    return is_served(rehearsal, manifest) != COR_SERVED_NO ||
           cor_fail(err, COR_E_NOT_FOUND,
                    "cannot apply %s '%s': the server does not serve that kind in '%s'; if it has "
                    "a CRD, apply that first",
                    cor_kind_name(manifest), cor_name(manifest),
                    cor_get_str_or(manifest, "", "apiVersion"));
}

static void apply(struct cor_server *server, const struct cor_kind *kind, const json_t *manifest)
{
    const json_t *live = cor_ledger_get(cor_server_ledger(server), kind, cor_key_of(manifest));
    json_t *applied = cor_applied_new(live, manifest);
    if (kind->has_status)
        cor_set(applied, cor_get(live, "status"), "status");
    if (kind->fill_defaults)
        kind->fill_defaults(applied);
    cor_ledger_put(cor_server_ledger(server), applied);
}

/* An object of a kind that no controller watches changes nothing that they do. */
bool cor_rehearsal_apply(struct cor_rehearsal *rehearsal, const json_t *manifests,
                         struct cor_error *err)
{
    struct cor_overlay *overlay = rehearsal->overlay;
    cor_each (manifest, manifests) {
        if (!check_served(rehearsal, manifest, err))
            return false;
        if (cor_overlay_kind_of(overlay, manifest))
            cor_overlay_claim(overlay, cor_overlay_kind_of(overlay, manifest), manifest);
    }
    if (!turn(rehearsal, 0, NULL, err))
        return false;

    cor_each (manifest, manifests) {
        if (cor_overlay_kind_of(overlay, manifest))
            apply(cor_overlay_server(overlay), cor_overlay_kind_of(overlay, manifest), manifest);
    }
    return turn(rehearsal, 0, NULL, err);
}

static bool is_primary(const struct cor_rehearsal *rehearsal, const json_t *object)
{
    const struct cor_controller *const *controller = rehearsal->options.controllers;
    while (*controller && !cor_is_kind(object, (*controller)->primary->kind))
        controller++;
    return *controller != NULL;
}

/* The labels that count are the applied object's: it keeps those that were added in the cluster. */
bool cor_rehearsal_is_outside_shard(const struct cor_rehearsal *rehearsal, const json_t *manifest)
{
    const struct cor_kind *kind = cor_overlay_kind_of(rehearsal->overlay, manifest);
    if (!rehearsal->options.shard || !kind || !is_primary(rehearsal, manifest))
        return false;
    const struct cor_ledger *ledger = cor_server_ledger(cor_overlay_server(rehearsal->overlay));
    const json_t *applied = cor_ledger_get(ledger, kind, cor_key_of(manifest));
    return applied &&
           !cor_selector_matches(rehearsal->options.shard, cor_get(applied, "metadata", "labels"));
}

/* Running. */

static bool is_inconclusive(const struct cor_rehearsal *rehearsal)
{
    return cor_journal_is_inconclusive(rehearsal->journal);
}

bool cor_rehearsal_run(struct cor_rehearsal *rehearsal, struct cor_error *err)
{
    cor_runtime_start(rehearsal->runtime);
    if (!turn(rehearsal, RUN_PATIENCE_MS, is_inconclusive, err))
        return false;

    cor_auto_vec chapters = {0};
    cor_journal_list(rehearsal->journal, &chapters);
    cor_vec_each (const struct cor_chapter, chapter, &chapters) {
        if (chapter->is_inconclusive)
            return cor_fail(err, COR_E_CONFLICT, "cannot plan for %s '%s': %s",
                            chapter->controller->primary->kind->name, chapter->key.name,
                            cor_as_str(cor_at(chapter->failures, 0))
                                ?: "its objects changed while they were read; try again");
    }
    return true;
}

const struct cor_journal *cor_rehearsal_journal(const struct cor_rehearsal *rehearsal)
{
    return rehearsal->journal;
}

struct cor_overlay_traffic cor_rehearsal_traffic(const struct cor_rehearsal *rehearsal)
{
    return cor_overlay_traffic(rehearsal->overlay);
}

json_t *cor_rehearsal_warnings_new(const struct cor_rehearsal *rehearsal)
{
    return cor_runtime_warnings_new(rehearsal->runtime);
}
