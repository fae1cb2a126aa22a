#include "controller/snapshot.h"

#include "controller/view.h"

#include <stdlib.h>

struct cor_snapshot {
    struct cor_loop *loop;
    struct cor_cluster *cluster;
    struct cor_sources sources;
    struct cor_view *view;
    struct cor_error error;
    bool is_renewing;
};

/* `source` is neither synced nor starting. */
static bool can_do_without(const struct cor_source *source, struct cor_error *err)
{
    bool is_unserved = cor_shared_informer_state(source->informer) == COR_KIND_UNSERVED;
    if (source->watch->is_optional && (is_unserved || cor_source_is_forbidden(source)))
        return true;
    return cor_source_explain(source, err);
}

static bool has_ended(struct cor_snapshot *snapshot)
{
    const struct cor_discovery *discovery = snapshot->cluster->discovery;
    const char *failure = cor_discovery_failure(discovery);
    if (failure)
        return !cor_fail(&snapshot->error, COR_E_UNAVAILABLE, "%s", failure);
    if (cor_discovery_owes_answer(discovery))
        return false;

    bool is_waiting = false;
    cor_each_source (source, &snapshot->sources) {
        if (cor_shared_informer_is_starting(source->informer) &&
            !cor_shared_informer_failure(source->informer))
            is_waiting = true;
        else if (cor_shared_informer_state(source->informer) != COR_KIND_SYNCED &&
                 !can_do_without(source, &snapshot->error))
            return true;
    }
    return !is_waiting;
}

static void on_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    const struct cor_source *source = arg;
    const struct cor_snapshot *snapshot = source->owner;
    (void)before;
    (void)after;
    if (snapshot->is_renewing)
        cor_cluster_update_soon(snapshot->cluster);
}

static void stop_if_ended(void *arg)
{
    struct cor_snapshot *snapshot = arg;
    if (snapshot->is_renewing || (!snapshot->view && has_ended(snapshot)))
        cor_loop_stop(snapshot->loop);
}

struct cor_snapshot *cor_snapshot_new(struct cor_loop *loop, struct cor_client *client,
                                      const struct cor_snapshot_options *options,
                                      struct cor_error *err)
{
    cor_auto(cor_snapshot) snapshot = cor_alloc(sizeof *snapshot);
    snapshot->loop = loop;
    snapshot->cluster = cor_cluster_new(loop, client, options->namespaces, stop_if_ended, snapshot);
    if (!options->keeps_watching)
        cor_cluster_list_once(snapshot->cluster);
    cor_sources_subscribe(&snapshot->sources, snapshot->cluster, NULL, options->watches, on_change,
                          snapshot);
    cor_each_source (source, &snapshot->sources)
        cor_shared_informer_want(source->informer, true);

    cor_loop_run(loop);
    if (snapshot->error.code != COR_OK) {
        *err = snapshot->error;
        return NULL;
    }
    snapshot->view = cor_view_new(&snapshot->sources, NULL, cor_loop_unix_seconds(loop));
    return cor_take(&snapshot);
}

void cor_snapshot_free(struct cor_snapshot *snapshot)
{
    if (!snapshot)
        return;
    cor_view_free(snapshot->view);
    cor_sources_release(&snapshot->sources);
    cor_cluster_free(snapshot->cluster);
    free(snapshot);
}

const struct cor_view *cor_snapshot_view(const struct cor_snapshot *snapshot)
{
    return snapshot->view;
}

static bool check_is_current(const struct cor_snapshot *snapshot, struct cor_error *err)
{
    bool is_behind = snapshot->cluster->is_down;
    cor_each_source (source, &snapshot->sources) {
        if (cor_shared_informer_state(source->informer) == COR_KIND_SYNCED)
            is_behind |= cor_shared_informer_is_stale(source->informer);
        else if (can_do_without(source, err))
            continue;
        else if (err->code == COR_E_FORBIDDEN || err->code == COR_E_NOT_FOUND)
            return false;
        else
            is_behind = true;
    }
    return !is_behind || cor_fail(err, COR_E_UNAVAILABLE, "the watch on the server has broken off");
}

static void stop_loop(void *loop)
{
    cor_loop_stop(loop);
}

bool cor_snapshot_renew(struct cor_snapshot *snapshot, uint64_t timeout_ms, struct cor_error *err)
{
    struct cor_timer timeout;
    cor_timer_init(&timeout, snapshot->loop, stop_loop, snapshot->loop);
    cor_timer_start(&timeout, timeout_ms);
    cor_view_free(cor_take(&snapshot->view));

    snapshot->is_renewing = true;
    cor_loop_run(snapshot->loop);
    snapshot->is_renewing = false;

    cor_timer_stop(&timeout);
    snapshot->view = cor_view_new(&snapshot->sources, NULL, cor_loop_unix_seconds(snapshot->loop));
    return check_is_current(snapshot, err);
}
