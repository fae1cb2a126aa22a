#include "cluster/cluster.h"

#include "base/log.h"

#include <stdlib.h>

enum {
    /*
     * How many informers make the restore check. One is too few: if its object has changed again
     * during the outage, its check proves nothing.
     */
    RESTORE_CHECKS = 4,
};

static void collect_informers(const struct cor_cluster *cluster, struct cor_vec *informers)
{
    cor_vec_each (const struct cor_shared_informer, shared, &cluster->informers)
        cor_shared_informer_collect(shared, informers);
}

static bool any(const struct cor_vec *informers, bool (*test)(const struct cor_informer *))
{
    cor_vec_each (const struct cor_informer, informer, informers) {
        if (test(informer))
            return true;
    }
    return false;
}

/*
 * This goes by the informers alone. If discovery fails while every watch works, that is no outage,
 * and we go on with the kinds that we know.
 */
static void hold_and_probe(struct cor_cluster *cluster, const struct cor_vec *informers)
{
    cor_vec_each (struct cor_informer, informer, informers) {
        if (cluster->is_down || cor_informer_has_lost_link(informer)) {
            cor_informer_hold(informer, cluster->is_down);
            cor_prober_start(cluster->prober);
        }
    }
}

/* Removes from `informers` the one that knows the newest change, and returns it; or NULL. */
static struct cor_informer *take_newest(struct cor_vec *informers)
{
    struct cor_informer *newest = NULL;
    cor_vec_each (struct cor_informer, informer, informers) {
        const char *version = cor_informer_newest_version(informer);
        if (version &&
            (!newest || cor_version_is_at_least(version, cor_informer_newest_version(newest))))
            newest = informer;
    }
    if (newest)
        cor_vec_remove(informers, newest);
    return newest;
}

/* One backup holds every kind, so a few informers make the restore check for all. */
static void resume_informers(const struct cor_cluster *cluster)
{
    cor_auto_vec informers = {0};
    cor_auto_vec held = {0};
    collect_informers(cluster, &informers);
    cor_vec_each (struct cor_informer, informer, &informers) {
        if (cor_informer_has_lost_link(informer))
            cor_vec_push(&held, informer);
    }

    struct cor_informer *checker;
    for (int i = 0; i < RESTORE_CHECKS && (checker = take_newest(&held)); i++)
        cor_informer_resume(checker, true);
    cor_vec_each (struct cor_informer, informer, &held)
        cor_informer_resume(informer, false);
}

/*
 * If any informer has found a restore, all list again. If one could not make its check, the others
 * make their own. Once no informer is checking for the rest, they may all become fresh.
 */
static void conclude_restore_checks(const struct cor_vec *informers)
{
    if (any(informers, cor_informer_has_found_restore)) {
        cor_log_warn("the API server may have gone back in time; listing every kind again");
        cor_vec_each (struct cor_informer, informer, informers)
            cor_informer_relist(informer);
    }
    if (any(informers, cor_informer_has_given_up_check)) {
        cor_vec_each (struct cor_informer, informer, informers)
            cor_informer_check_alone(informer);
    }
    if (!any(informers, cor_informer_is_checking)) {
        cor_vec_each (struct cor_informer, informer, informers)
            cor_informer_end_restore_check(informer);
    }
}

static void update(void *arg)
{
    struct cor_cluster *cluster = arg;
    cor_vec_each (struct cor_shared_informer, shared, &cluster->informers)
        cor_shared_informer_update(shared);
    cluster->has_discovery_result = false;

    cor_auto_vec informers = {0};
    collect_informers(cluster, &informers);
    hold_and_probe(cluster, &informers);
    conclude_restore_checks(&informers);

    bool are_others_watching = any(&informers, cor_informer_is_watching);
    cor_vec_each (struct cor_informer, informer, &informers)
        cor_informer_set_others_watching(informer, are_others_watching);
    cluster->on_update(cluster->arg);
}

static void on_probe_result(void *arg, bool is_up)
{
    struct cor_cluster *cluster = arg;
    if (is_up == cluster->is_down)
        cor_log_info(is_up ? "the API server is up again"
                           : "the API server is down; waiting for it",
                     "cluster", cluster->name);
    if (is_up && cluster->is_down && cor_discovery_failure(cluster->discovery))
        cor_discovery_refresh(cluster->discovery);
    cluster->is_down = !is_up;

    if (is_up)
        resume_informers(cluster);
    cor_cluster_update_soon(cluster);
}

void cor_cluster_update_soon(struct cor_cluster *cluster)
{
    cor_timer_hasten(&cluster->update, 0);
}

/*
 * If the server is down as we start, there is no watch to fail. Discovery's own retries come up to
 * 30 s apart, and the prober notices the server's return much sooner.
 */
static void probe_if_never_reached(struct cor_cluster *cluster)
{
    cor_auto_vec informers = {0};
    collect_informers(cluster, &informers);
    if (informers.len == 0 && !cluster->lists_once)
        cor_prober_start(cluster->prober);
}

static void on_discovery(void *arg, bool has_result)
{
    struct cor_cluster *cluster = arg;
    if (!has_result)
        probe_if_never_reached(cluster);
    cluster->discovery_rounds++;
    cluster->has_discovery_result |= has_result;
    cor_cluster_update_soon(cluster);
}

struct cor_cluster *cor_cluster_new(struct cor_loop *loop, struct cor_client *client,
                                    const char *const *namespaces, void (*on_update)(void *arg),
                                    void *arg)
{
    struct cor_cluster *cluster = cor_alloc(sizeof *cluster);
    *cluster = (struct cor_cluster){
        .loop = loop,
        .client = client,
        .discovery = cor_discovery_new(loop, client, on_discovery, cluster),
        .prober = cor_prober_new(loop, client, on_probe_result, cluster),
        .recorder = cor_recorder_new(loop, client),
        .namespaces = namespaces,
        .on_update = on_update,
        .arg = arg,
    };
    cor_timer_init(&cluster->update, loop, update, cluster);
    return cluster;
}

void cor_cluster_free(struct cor_cluster *cluster)
{
    if (!cluster)
        return;
    cor_recorder_free(cluster->recorder);
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers)
        cor_shared_informer_free(informer);
    cor_vec_release(&cluster->informers);
    cor_map_each (struct cor_dynamic_kind, dynamic, &cluster->dynamic_kinds) {
        free(dynamic->name);
        free(dynamic);
    }
    cor_map_release(&cluster->dynamic_kinds);
    cor_prober_free(cluster->prober);
    cor_discovery_free(cluster->discovery);
    cor_timer_stop(&cluster->update);
    free(cluster);
}

void cor_cluster_set_name(struct cor_cluster *cluster, const char *name)
{
    cluster->name = name;
    cor_discovery_set_name(cluster->discovery, name);
}

struct cor_shared_informer *cor_cluster_informer(struct cor_cluster *cluster,
                                                 const struct cor_watch *watch)
{
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers) {
        if (cor_shared_informer_suits(informer, watch))
            return informer;
    }
    struct cor_shared_informer *informer = cor_shared_informer_new(cluster, watch);
    cor_vec_push(&cluster->informers, informer);
    return informer;
}

const struct cor_dynamic_kind *cor_cluster_dynamic_kind(struct cor_cluster *cluster,
                                                        const char *name,
                                                        const struct cor_resource *resource)
{
    cor_auto_free char *id = cor_format("%s/%s/%s/%s/%d", resource->group, resource->version, name,
                                        resource->plural, resource->is_namespaced);
    struct cor_dynamic_kind *dynamic = cor_map_get(&cluster->dynamic_kinds, id);
    if (dynamic)
        return dynamic;

    dynamic = cor_map_add(&cluster->dynamic_kinds, id, struct cor_dynamic_kind, id);
    dynamic->resource = *resource;
    dynamic->versions[0] = dynamic->resource.version;
    dynamic->name = cor_str_copy(name);
    dynamic->kind = (struct cor_kind){
        .group = dynamic->resource.group,
        .name = dynamic->name,
        .plural = dynamic->resource.plural,
        .versions = dynamic->versions,
        .is_cluster_scoped = !resource->is_namespaced,
        .has_status = resource->has_status,
    };
    dynamic->informer = cor_shared_informer_dynamic_new(cluster, &dynamic->kind);
    cor_vec_push(&cluster->informers, dynamic->informer);
    return dynamic;
}

void cor_cluster_list_once(struct cor_cluster *cluster)
{
    cluster->lists_once = true;
}

void cor_cluster_catch_up(struct cor_cluster *cluster)
{
    cor_auto_vec informers = {0};
    collect_informers(cluster, &informers);
    cor_vec_each (struct cor_informer, informer, &informers)
        cor_informer_catch_up(informer);

    /* A new leader has just had an answer from the server, so an outage is probably over. */
    cor_prober_hasten(cluster->prober);
    cor_cluster_update_soon(cluster);
}

void cor_cluster_learn(struct cor_cluster *cluster, const struct cor_kind *kind,
                       struct cor_span object)
{
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers) {
        if (cor_kind_equal(cor_shared_informer_kind(informer), kind))
            cor_shared_informer_learn(informer, object);
    }
}

void cor_cluster_learn_gone(struct cor_cluster *cluster, const struct cor_kind *kind,
                            const char *key, const char *uid, const char *version)
{
    cor_vec_each (struct cor_shared_informer, informer, &cluster->informers) {
        if (cor_kind_equal(cor_shared_informer_kind(informer), kind))
            cor_shared_informer_learn_gone(informer, key, uid, version);
    }
}
