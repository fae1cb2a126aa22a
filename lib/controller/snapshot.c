#include "controller/snapshot.h"

#include "controller/view.h"

#include <stdlib.h>

struct cor_snapshot {
    struct cor_loop *loop;
    struct cor_cluster *cluster;
    struct cor_sources sources;
    struct cor_view *view;
    struct cor_error error;
};

/* `source` is neither synced nor starting. */
static bool can_do_without(const struct cor_source *source, struct cor_error *err)
{
    const struct cor_error *failure = cor_shared_informer_failure(source->informer);
    bool is_unserved = cor_shared_informer_state(source->informer) == COR_KIND_UNSERVED;
    if (source->watch->is_optional &&
        (is_unserved || (failure && failure->code == COR_E_FORBIDDEN)))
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

static void ignore_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    (void)arg;
    (void)before;
    (void)after;
}

static void stop_if_ended(void *arg)
{
    struct cor_snapshot *snapshot = arg;
    if (has_ended(snapshot))
        cor_loop_stop(snapshot->loop);
}

struct cor_snapshot *cor_snapshot_new(struct cor_loop *loop, struct cor_client *client,
                                      const struct cor_snapshot_options *options,
                                      struct cor_error *err)
{
    cor_auto(cor_snapshot) snapshot = cor_alloc(sizeof *snapshot);
    snapshot->loop = loop;
    snapshot->cluster = cor_cluster_new(loop, client, options->namespaces, stop_if_ended, snapshot);
    cor_cluster_list_once(snapshot->cluster);
    cor_sources_subscribe(&snapshot->sources, snapshot->cluster, NULL, options->watches,
                          ignore_change, NULL);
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
